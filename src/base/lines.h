/* Reads a descriptor line by line, in memory that is bounded by the longest line allowed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum line_status { LINE_READ, LINE_END, LINE_TOO_LONG, LINE_FAILED /* errno says why */ };

/* Set `fd` and `longest`, and leave the rest zero. */
struct lines {
    int fd;
    size_t longest;

    char *line; /* terminated, without its \n, writable; may hold NULs; valid until the next line */
    size_t length;
    uint64_t number; /* from 1 */
    off_t offset;    /* of the line, from where reading began */

    char *buffer;
    size_t start, end, capacity;
    off_t consumed;
    bool exhausted;
};

enum line_status lines_next(struct lines *lines);
/* Leaves the descriptor open. */
void lines_free(struct lines *lines);
