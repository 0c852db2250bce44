#include <fcntl.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/lines.h"
#include "base/text.h"
#include "tests/support/support.h"

START_TEST(lines_of_any_length_come_back_with_their_offsets)
{
    size_t lengths[60];
    uint64_t random = 1;
    struct text content = {0};
    for (size_t i = 0; i < LENGTH(lengths); i++) {
        lengths[i] = (size_t)(random_next(&random) % (i % 3 ? 3 : 200000)) + (i + 1 == LENGTH(lengths));
        text_printf(&content, "%s%*s", i ? "\n" : "", (int)lengths[i], "");
    }
    struct lines lines = {.fd = open(scratch_file("lines", content.bytes), O_RDONLY), .longest = 200000};
    off_t offset = 0;
    for (size_t i = 0; i < LENGTH(lengths); i++) {
        ck_assert_int_eq(lines_next(&lines), LINE_READ);
        ck_assert(lines.length == lengths[i] && strlen(lines.line) == lengths[i]);
        ck_assert(lines.offset == offset && lines.number == i + 1);
        offset += (off_t)lengths[i] + 1;
    }
    ck_assert_int_eq(lines_next(&lines), LINE_END);
    lines_free(&lines);
    text_free(&content);
}

START_TEST(an_endless_line_is_refused)
{
    struct lines lines = {.fd = open("/dev/zero", O_RDONLY), .longest = 1 << 20};
    ck_assert_int_eq(lines_next(&lines), LINE_TOO_LONG);
    ck_assert_uint_eq(lines.number, 1);
    lines_free(&lines);
}

SUITE(lines_of_any_length_come_back_with_their_offsets, an_endless_line_is_refused)
