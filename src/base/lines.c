#include "base/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"

enum { BLOCK_BYTES = 1 << 16 };

static bool read_block(struct lines *lines)
{
    if (lines->start > 0) {
        memmove(lines->buffer, lines->buffer + lines->start, lines->end - lines->start);
        lines->end -= lines->start;
        lines->start = 0;
    }
    if (lines->end + BLOCK_BYTES >= lines->capacity) {
        lines->capacity = 2 * (lines->end + BLOCK_BYTES);
        lines->buffer = alloc_resize(lines->buffer, lines->capacity, 1);
    }
    const ssize_t got = TEMP_FAILURE_RETRY(read(lines->fd, lines->buffer + lines->end, BLOCK_BYTES));
    if (got < 0)
        return false;
    lines->end += (size_t)got;
    lines->exhausted = got == 0;
    return true;
}

static enum line_status take(struct lines *lines, size_t length, bool has_newline)
{
    lines->number++;
    if (length > lines->longest)
        return LINE_TOO_LONG;
    lines->line = lines->buffer + lines->start;
    lines->line[length] = '\0';
    lines->length = length;
    lines->offset = lines->consumed;
    lines->start += length + has_newline;
    lines->consumed += (off_t)(length + has_newline);
    return LINE_READ;
}

enum line_status lines_next(struct lines *lines)
{
    for (size_t searched = 0;;) {
        const size_t held = lines->end - lines->start;
        const char *newline =
            held > searched ? memchr(lines->buffer + lines->start + searched, '\n', held - searched) : NULL;
        if (newline)
            return take(lines, (size_t)(newline - lines->buffer) - lines->start, true);
        if (lines->exhausted || held > lines->longest)
            return held ? take(lines, held, false) : LINE_END;
        searched = held;
        if (!read_block(lines))
            return LINE_FAILED;
    }
}

void lines_free(struct lines *lines)
{
    free(lines->buffer);
    *lines = (struct lines){.fd = lines->fd, .longest = lines->longest};
}
