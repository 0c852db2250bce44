/* perf's spellings of an event. */
#pragma once

#include "record/quality.h"

/* All interned. */
struct perf_event {
    const char *name; /* the record's key */
    const char *pmu;  /* the kind of core that counted it; "" if the name has none */
    enum quality_scope scope;
    bool is_hardware;
};

struct perf_event perf_event_parse(const char *spelling);
