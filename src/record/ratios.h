/* The ratios that are derived when shown, never stored. */
#pragma once

#include "record/metrics.h"

enum ratio {
    RATIO_IPC,
    RATIO_GHZ,
    RATIO_CPUS_USED,
    RATIO_BRANCH_MISS_RATE,
    RATIO_CYCLES_PER_BYTE,
    RATIO_CYCLES_PER_OP,
    RATIO_COUNT,
};

extern const struct metric ratio_metrics[RATIO_COUNT];

/* NAN where a part is missing, or the parts do not cover the same work. */
struct measurement ratio_of(const struct measurements *metrics, enum ratio ratio);
/* CPU seconds, user and kernel: the task clock, or user plus system time where that is missing or fell short. */
struct measurement cpu_time_of(const struct measurements *metrics);
/* Whether the task clock, and so every counter, missed part of the CPU time. */
bool counters_fell_short(const struct measurements *metrics);
