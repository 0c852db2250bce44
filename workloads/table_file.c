#include "workloads/table_file.h"

#include "base/hash.h"

enum { PAGE_BYTES = 8192, PAGES = 128, ROW_BYTES = 32, ROWS = 226, LAST_ROWS = 198, HEADER_BYTES = 24 };

static void put16(uint8_t *place, size_t value)
{
    place[0] = (uint8_t)value;
    place[1] = (uint8_t)(value >> 8);
}

static void put32(uint8_t *place, size_t value)
{
    put16(place, value);
    put16(place + 2, value >> 16);
}

void table_file_write(uint8_t *bytes)
{
    uint64_t random = 2020;
    size_t transaction = 1000;
    for (size_t number = 0; number < PAGES; number++) {
        uint8_t *page = bytes + number * PAGE_BYTES;
        const size_t rows = number + 1 < PAGES ? ROWS : LAST_ROWS;
        put32(page + 4, 24956568 + 25384 * number);      /* log position */
        put16(page + 12, HEADER_BYTES + 4 * rows);       /* start of the free space */
        put16(page + 14, PAGE_BYTES - ROW_BYTES * rows); /* its end */
        put16(page + 16, PAGE_BYTES);                    /* no special space */
        put16(page + 18, PAGE_BYTES + 4);                /* size and layout version */
        for (size_t i = 0; i < rows; i++) {
            const size_t offset = PAGE_BYTES - ROW_BYTES * (i + 1);
            uint8_t *row = page + offset;
            put32(page + HEADER_BYTES + 4 * i, offset + (1 << 15) + (28 << 17)); /* in use, 28 bytes long */
            put32(row, transaction++);
            put16(row + 14, number);
            put16(row + 16, i + 1);
            put16(row + 18, 1);    /* one column */
            put16(row + 20, 2048); /* never deleted */
            row[22] = 24;          /* where that column starts */
            put32(row + 24, random_next(&random) % 2000000000);
        }
    }
}
