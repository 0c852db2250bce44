/* What a built-in workload is. It does its work and checks it; timing, counting and saving are the harness's. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

#define KIB UINT64_C(1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

/* How much to do: for `seconds`, or where that is 0 for `rounds`. */
struct extent {
    double seconds;
    uint64_t rounds;     /* passes; with data, times through all of it in pieces of the job's size */
    uint64_t data_bytes; /* 0 for a workload that --size does not concern */
};

/* An entry for a record's params or versions: text, or else a number. */
struct trait {
    const char *key, *text;
    double number;
};

struct traits {
    struct trait *items;
    size_t count, capacity;
};

/* One workload at one size, as it is to be run. */
struct job {
    const struct workload *workload;
    const char *name;   /* SUITE/KERNEL[/SIZE] */
    const char *kernel; /* of a workload that has several; else NULL */
    uint64_t size;      /* of a workload that has sizes; else 0 */
    struct extent extent;
    uint64_t cpus;               /* that it may use */
    const char *folder;          /* where files may be made */
    int (*stop_requested)(void); /* a long setup asks now and then */
    struct traits params, versions;
};

/* What passes have done. */
struct tally {
    uint64_t bytes, ops, reads, writes, fsyncs;
};

struct needs {
    uint64_t memory_bytes, disk_bytes;
};

/* The last part of a name, as in speed/chacha20/16. */
struct sizes {
    const char *meaning;
    uint64_t defaults[7]; /* up to a 0 */
    uint64_t least, most;
    bool are_threads; /* that many call `pass` at once, with one state */
};

enum disk_use { DISK_UNTIMED, DISK_BUFFERED, DISK_DIRECT };

/* Only name, summary, the extents, state_size, setup, check and either pass or command are required. */
struct workload {
    const char *name; /* SUITE/KERNEL, or SUITE alone if it has `kernels` or only sizes */
    const char *summary;
    const char *const *kernels;                     /* those that run by default, up to a NULL */
    const char *(*kernel_named)(const char *typed); /* the proper name of any kernel that it knows; else NULL */
    void (*add_kernel_names)(struct strings *names);
    const struct sizes *sizes;
    struct extent brief, full;
    uint64_t data_unit;       /* data_bytes is rounded down to a multiple of this */
    double usual_cpu_seconds; /* of a command, for the forecast */

    bool times_each_pass;    /* for the 95th percentile */
    bool rate_by_user_time;  /* else by the wall clock */
    bool slowed_by_counters; /* its rate comes from a loop of its own, without them */
    enum disk_use disk_use;

    struct needs (*needs)(const struct job *job);
    /* False, with the reason, if this machine lacks something: the job is then skipped. */
    bool (*is_available)(const struct job *job, struct error *error);

    size_t state_size; /* the state starts as zeros */
    /* Once for all runs. It adds the job's params and versions. */
    bool (*setup)(void *state, struct job *job, struct error *error);
    /* Before each run. Threads and processes that start from here on are counted. */
    bool (*begin)(void *state, struct error *error);
    /* Timed: a microsecond of work or more. */
    bool (*pass)(void *state, struct tally *tally, struct error *error);
    /* Timed: what the last pass left open. */
    bool (*finish)(void *state, struct tally *tally, struct error *error);
    /* In the place of passes: a command that is measured once, and how the record spells it. */
    const char *const *(*command)(void *state, const char **spelling);
    /* After each run: whether the answer is right. */
    bool (*check)(void *state, struct error *error);
    /* Also after a setup that failed. */
    void (*teardown)(void *state);
};

void traits_add_number(struct traits *traits, const char *key, uint64_t number);
void traits_add_text(struct traits *traits, const char *key, const char *text);

/* For a check: fails unless `right`, with what was expected. */
bool answer_is_right(bool right, const char *expected, struct error *error);
bool digest_matches(const uint8_t *digest, size_t length, const char *hexadecimal);
/* Zeroed memory whose pages are all there, so that no timed loop faults them in. The caller frees it. */
uint8_t *alloc_resident(size_t bytes) __attribute__((returns_nonnull));
