#include "profile/lookout.h"

#include <sched.h>
#include <string.h>

#include "base/clock.h"
#include "base/files.h"
#include "tests/support/support.h"

static const int64_t minute_ns = 60000000000;

static bool polls_on_4_cpus(const char *loadavg, int64_t since_ns)
{
    struct lookout lookout = {.load_fd = file_anonymous(), .cpus = 4};
    ck_assert(file_write_all(lookout.load_fd, loadavg, strlen(loadavg)));
    const bool polls = lookout_may_poll(&lookout, since_ns);
    lookout_close(&lookout);
    return polls;
}

START_TEST(it_polls_only_while_no_task_lacks_a_cpu)
{
    const int64_t never_late = clock_ns() + minute_ns;
    ck_assert(polls_on_4_cpus("9.10 9.20 9.30 4/150 4711\n", never_late));
    ck_assert(!polls_on_4_cpus("0.10 0.20 0.30 5/150 4711\n", never_late));
    ck_assert(!polls_on_4_cpus("0.10 0.20 0.30 12/150 4711\n", never_late));
    ck_assert(!polls_on_4_cpus("", never_late));
}

START_TEST(it_sleeps_through_a_long_step)
{
    ck_assert(!polls_on_4_cpus("0.10 0.20 0.30 1/150 4711\n", clock_ns() - minute_ns));
}

START_TEST(it_never_polls_on_a_single_cpu)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    const struct lookout lookout = lookout_open();
    ck_assert_int_eq(lookout.load_fd, -1);
}

SUITE(it_polls_only_while_no_task_lacks_a_cpu, it_sleeps_through_a_long_step, it_never_polls_on_a_single_cpu)
