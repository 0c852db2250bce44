/* What every Check suite shares. A suite is one file that ends with SUITE(its tests…). */
#pragma once

#include <check.h>

#include "base/alloc.h"
#include "record/record.h"

#define SUITE(...)                                                                                                     \
    void add_tests(TCase *tests)                                                                                       \
    {                                                                                                                  \
        const TTest *const all[] = {__VA_ARGS__};                                                                      \
        for (size_t i = 0; i < LENGTH(all); i++)                                                                       \
            tcase_add_test(tests, all[i]);                                                                             \
    }

#define assert_contains(text, part) ck_assert_msg(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)

void add_tests(TCase *tests);

/* A path under tests/fixtures. Interned. */
const char *fixture_path(const char *name);
/* A path in an empty folder that is removed after the test. Interned. */
const char *scratch_path(const char *name);
/* Writes a file there, with the folders above it, and gives its path. */
const char *scratch_file(const char *name, const char *content);
void scratch_remove(void);
/* A successful run of `make` with a new id. */
struct record *sample_record(const char *batch, const char *label, double wall_s);
