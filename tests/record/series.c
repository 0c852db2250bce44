#include "record/selection.h"
#include "tests/support/support.h"

static struct records records;
static struct catalog catalog;
static struct selection selection;

static struct record *add(const char *batch, const char *label, double wall_s)
{
    struct record *record = sample_record(batch, label, wall_s);
    records_add(&records, record);
    return record;
}

static double median_wall(const struct series *series)
{
    return measurements_value(&series->median->metrics, "wall_s");
}

START_TEST(the_median_is_the_lower_middle_usable_run)
{
    const double times[] = {40, 10, 30, 20};
    for (size_t i = 0; i < LENGTH(times); i++)
        add("one", "box", times[i]);
    add("one", "box", 1)->exit = 2;
    add("one", "box", 2)->interrupted = true;
    record_warn(add("one", "box", 3), "no-op", "nothing to do");
    add("one", "box", 4)->dropped = true;
    catalog_build(&catalog, &records);
    ck_assert_uint_eq(catalog.count, 1);
    ck_assert_uint_eq(catalog.items[0].run_count, 7);
    ck_assert_uint_eq(catalog.items[0].usable_count, 4);
    ck_assert_double_eq(median_wall(&catalog.items[0]), 20);
    ck_assert_double_eq(series_spread(&catalog.items[0]), 1.5);
}

START_TEST(the_highest_rev_holds_wherever_it_stands)
{
    struct record *original = sample_record("one", "box", 1), *amended = record_copy(original);
    amended->rev = 1;
    amended->label = "renamed";
    records_add(&records, amended);
    records_add(&records, original);
    ck_assert_uint_eq(records.count, 1);
    ck_assert_str_eq(records.items[0]->label, "renamed");
}

START_TEST(newest_is_by_time_with_unknown_first_then_by_place)
{
    add("late", "box", 1)->time = "2026-02-01T00:00:00Z";
    add("as late", "box", 2)->time = "2026-02-01T00:00:00Z";
    add("early", "box", 3)->time = "2026-01-01T00:00:00Z";
    add("undated", "box", 4);
    catalog_build(&catalog, &records);
    ck_assert(selection_add_named(&selection, &catalog, "box"));
    selection_keep_newest(&selection);
    ck_assert_uint_eq(selection.count, 1);
    const char *const earlier[] = {"box@1", "box@2", "box@3"};
    for (size_t i = 0; i < LENGTH(earlier); i++)
        ck_assert(selection_add_named(&selection, &catalog, earlier[i]));
    ck_assert(!selection_add_named(&selection, &catalog, "box@4"));
    const double expected[] = {2, 1, 3, 4};
    for (size_t i = 0; i < LENGTH(expected); i++)
        ck_assert_double_eq(median_wall(selection.items[i]), expected[i]);
}

START_TEST(a_series_id_never_changes)
{
    add("b", "kvm", 1);
    catalog_build(&catalog, &records);
    ck_assert_str_eq(catalog.items[0].id, "s94ed32467585");
}

SUITE(the_median_is_the_lower_middle_usable_run, the_highest_rev_holds_wherever_it_stands,
      newest_is_by_time_with_unknown_first_then_by_place, a_series_id_never_changes)
