#pragma once

#include <stdint.h>
#include <sys/time.h>

/* Monotonic nanoseconds since an arbitrary start. */
int64_t clock_ns(void);
double clock_seconds_since(int64_t start_ns);
double timeval_seconds(struct timeval time);
/* Now, as `2026-12-25T17:00:00Z`; interned. */
const char *clock_timestamp(void);
