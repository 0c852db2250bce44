#include "base/text.h"
#include "base/intern.h"
#include "base/map.h"
#include "base/nearest.h"
#include "tests/support/support.h"

START_TEST(equal_text_is_kept_once)
{
    ck_assert_ptr_eq(intern("make"), intern_part("make -j8", 4));
    ck_assert_ptr_ne(intern("make"), intern("mak"));
    ck_assert_ptr_null(intern(NULL));
}

START_TEST(interned_text_is_valid_utf8)
{
    ck_assert_str_eq(intern("caf\xc3\xa9 \xf0\x9f\x9a\x80"), "caf\xc3\xa9 \xf0\x9f\x9a\x80");
    ck_assert_str_eq(intern("caf\xe9!"), "caf\xef\xbf\xbd!");
    ck_assert_str_eq(intern("\xed\xa0\x80"), "\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd");
    ck_assert_ptr_eq(intern("\xff"), intern("\xfe"));
}

START_TEST(shell_words_are_quoted_only_where_needed)
{
    const char *const words[] = {"make", "CC=gcc", "a b", "it's", "", "$HOME"};
    struct text line = {0};
    for (size_t i = 0; i < LENGTH(words); i++) {
        text_separate(&line, " ");
        text_add_shell_word(&line, words[i]);
    }
    const char *whole = text_finish(&line);
    ck_assert_str_eq(whole, "make CC=gcc 'a b' 'it'\\''s' '' '$HOME'");
}

START_TEST(a_map_finds_all_that_it_grew_to_hold)
{
    struct map map = {0};
    for (size_t i = 0; i < 5000; i++)
        map_put(&map, intern_printf("key %zu", i), i);
    for (size_t i = 0; i < 5000; i++)
        ck_assert_uint_eq(map_get(&map, intern_printf("key %zu", i)), i);
    ck_assert_uint_eq(map_get(&map, "key"), MAP_ABSENT);
    map_free(&map);
}

START_TEST(the_nearest_name_comes_first)
{
    const char *names[] = {"branches", "instructions", "cycles", "bus-cycles"};
    const struct strings list = {.items = names, .count = LENGTH(names)};
    ck_assert_str_eq(nearest_names("instrcutions", &list), "instructions");
    ck_assert_str_eq(nearest_names("Cycle", &list), "cycles, bus-cycles");
    ck_assert_ptr_null(nearest_names("temperature", &list));
}

SUITE(equal_text_is_kept_once, interned_text_is_valid_utf8, shell_words_are_quoted_only_where_needed,
      a_map_finds_all_that_it_grew_to_hold, the_nearest_name_comes_first)
