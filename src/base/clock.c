#include "base/clock.h"

#include <time.h>

#include "base/intern.h"

int64_t clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

double clock_seconds_since(int64_t start_ns) { return (double)(clock_ns() - start_ns) / 1e9; }

double timeval_seconds(struct timeval time) { return (double)time.tv_sec + (double)time.tv_usec / 1e6; }

const char *clock_timestamp(void)
{
    const time_t now = time(NULL);
    struct tm utc;
    char text[32];
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    return intern(text);
}
