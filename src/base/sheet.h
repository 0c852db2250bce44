/* A small CSV text in memory, through libcsv. Cells are interned; empty rows are left out. */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct sheet {
    struct strings *items; /* the rows */
    size_t count, capacity;
};

/* False if a quoted cell does not end; the rows before it are there all the same. */
bool sheet_parse(struct sheet *sheet, const char *bytes, size_t length, char separator);
/* A file of data/: lines that start with # are its credits, and are left out. */
bool sheet_load_data(struct sheet *sheet, const char *name, struct error *error);
/* The cell of `row` under the first row's `column`; NULL if it is empty or missing. */
const char *sheet_cell(const struct sheet *sheet, size_t row, const char *column);
void sheet_free(struct sheet *sheet);
