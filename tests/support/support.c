#include "tests/support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/intern.h"

static char *scratch_folder;

const char *fixture_path(const char *name)
{
    const char *source = getenv("TEST_SOURCE_DIR");
    return intern_printf("%s/tests/fixtures/%s", source ? source : ".", name);
}

const char *scratch_path(const char *name)
{
    if (!scratch_folder) {
        scratch_folder = alloc_printf("%s/buildgauge-test-XXXXXX", temporary_folder());
        ck_assert_ptr_nonnull(mkdtemp(scratch_folder));
    }
    return intern_printf("%s/%s", scratch_folder, name);
}

const char *scratch_file(const char *name, const char *content)
{
    const char *path = scratch_path(name);
    ck_assert(file_make_parents(path));
    FILE *file = alloc_checked(fopen(path, "we"));
    fputs(content, file);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void scratch_remove(void)
{
    if (scratch_folder)
        nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(scratch_folder);
    scratch_folder = NULL;
}

struct record *sample_record(const char *batch, const char *label, double wall_s)
{
    static uint64_t made;
    struct record *record = record_new();
    record->id = record_id(++made);
    record->batch = intern(batch);
    record->label = intern(label);
    record->workload = record->command = intern("make");
    record->has_exit = true;
    measurements_set(&record->metrics, "wall_s", wall_s);
    return record;
}
