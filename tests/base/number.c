#include "base/number.h"
#include "tests/support/support.h"

START_TEST(digits_are_grouped)
{
    ck_assert_str_eq(number_grouped(4384063783832, 0).text, "4,384,063,783,832");
    ck_assert_str_eq(number_grouped(999, 0).text, "999");
    ck_assert_str_eq(number_grouped(-123456.789, 2).text, "-123,456.79");
}

START_TEST(three_figures_survive_rounding_up)
{
    ck_assert_str_eq(number_significant(9.996).text, "10.0");
    ck_assert_str_eq(number_significant(0.012345).text, "0.0123");
    ck_assert_str_eq(number_seconds(0.99996).text, "1.00 s");
    ck_assert_str_eq(number_seconds(0.000812).text, "812 us");
    ck_assert_str_eq(number_seconds(1920.6).text, "1,921 s");
    ck_assert_str_eq(number_bytes(1610612736).text, "1.50 GiB");
}

START_TEST(nearly_all_is_not_all)
{
    ck_assert_str_eq(number_percent(0.99999).text, "99.9%");
    ck_assert_str_eq(number_percent(1).text, "100%");
    ck_assert_str_eq(number_percent(0.0218).text, "2.18%");
}

START_TEST(only_whole_texts_are_numbers)
{
    uint64_t count = 0;
    double real = 0;
    ck_assert(parse_count("12", &count) && count == 12);
    ck_assert(!parse_count("-1", &count) && !parse_count("", &count) && !parse_count("3x", &count));
    ck_assert(!parse_count("99999999999999999999", &count));
    ck_assert(parse_real("2.5e3", &real) && real == 2500);
    ck_assert(!parse_real("nan", &real) && !parse_real("0x10", &real) && !parse_real("1,5", &real));
}

START_TEST(sizes_are_powers_of_1024)
{
    uint64_t bytes = 0;
    ck_assert(parse_size("10G", &bytes) && bytes == UINT64_C(10) << 30);
    ck_assert(parse_size("1.5 MiB", &bytes) && bytes == 1572864);
    ck_assert(parse_size("512kb", &bytes) && bytes == 524288);
    ck_assert(parse_size("4096", &bytes) && bytes == 4096);
    ck_assert(!parse_size("-1G", &bytes) && !parse_size("1X", &bytes) && !parse_size("99999999T", &bytes));
}

SUITE(digits_are_grouped, three_figures_survive_rounding_up, nearly_all_is_not_all, only_whole_texts_are_numbers,
      sizes_are_powers_of_1024)
