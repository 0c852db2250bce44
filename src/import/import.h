/* From a file that somebody saved to records. docs/import.md has the formats and how a file is split. */
#pragma once

#include "base/text.h"
#include "record/record.h"

enum { IMPORT_LONGEST_LINE = 16 << 20, IMPORT_MOST_RECORDS = 200000 };

/* Records of one format that follow each other in one batch. */
struct finding {
    const char *format;
    uint64_t line; /* where they start; 0 for a whole results file */
    size_t first, count;
    bool own_ids; /* the file gave their ids, batches and labels */
};

/* All zeros is an empty one. */
struct imported {
    struct records records; /* in the file's order */
    struct {
        struct finding *items;
        size_t count, capacity;
    } findings;
    struct strings remarks;
    int steps_fd; /* holds the records' steps, if `has_steps_fd` */
    bool has_steps_fd;
    const char *joined_batch; /* the one batch that a label made, or NULL */
};

/* What the user gave. Each may be NULL. */
struct import_naming {
    const char *label;
    const char *batch; /* with a label: an earlier file's `joined_batch`, to add to it */
};

/* Reads a file, or "-" for standard input. A file that gives no record is an error. Records that bring their own
 * id keep their label. Free the result either way. */
bool import_file(const char *path, struct import_naming naming, struct imported *imported, struct error *error);
/* The same from a descriptor, which stays open. */
bool import_descriptor(int fd, const char *path, struct import_naming naming, struct imported *imported,
                       struct error *error);
void imported_free(struct imported *imported);
