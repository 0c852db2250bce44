/* The table of metrics, and the values that one run has of them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/number.h"
#include "record/quality.h"

enum unit { UNIT_COUNT, UNIT_SECONDS, UNIT_BYTES, UNIT_BYTE_RATE, UNIT_RATE, UNIT_RATIO, UNIT_SHARE };

struct metric {
    const char *name;  /* the record's key */
    const char *title; /* for people */
    enum unit unit;
    bool higher_is_better;
};

/* The metrics that have a meaning of their own, in the order in which they are shown. */
extern const struct metric known_metrics[];
extern const size_t known_metric_count;

/* NULL for a further event. */
const struct metric *metric_find(const char *name);
/* A further event is a count, titled by its name. */
struct metric metric_describe(const char *name);
struct number_text unit_format(enum unit unit, double value);

struct measurement {
    const char *name;
    double value; /* in base units; NAN if unknown */
    struct quality quality;
};

/* All zeros is an empty list. */
struct measurements {
    struct measurement *items;
    size_t count, capacity;
};

const struct measurement *measurements_find(const struct measurements *list, const char *name);
/* Never fails: an absent one has the value NAN. */
struct measurement measurements_get(const struct measurements *list, const char *name);
double measurements_value(const struct measurements *list, const char *name);
/* Adds or replaces. A quality that has no value makes it NAN. */
void measurements_put(struct measurements *list, const char *name, double value, struct quality quality);
/* The same with a plain quality. */
void measurements_set(struct measurements *list, const char *name, double value);
struct measurements measurements_copy(const struct measurements *list);
void measurements_free(struct measurements *list);
