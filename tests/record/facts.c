#include "record/facts.h"
#include "base/intern.h"
#include "tests/support/support.h"

static struct machine machine;
static struct error error;

START_TEST(a_release_is_taken_as_people_type_it)
{
    const char *const typed[] = {"2020/4", "2020Q4", "2020-q4", "2020 Q4", "Q4 2020", "q4/2020"};
    for (size_t i = 0; i < LENGTH(typed); i++) {
        ck_assert(machine_assign(&machine, intern_printf("release=%s", typed[i]), &error));
        ck_assert_str_eq(machine.release, "2020/4");
    }
}

START_TEST(doubtful_facts_are_refused)
{
    const char *const typed[] = {"release=2020/11", "release=soon",     "tdp_w=65W", "tdp_w=-1", "tdp_w=",
                                 "tdp=65",          "chip_threads=1.5", "threads=4", "model"};
    for (size_t i = 0; i < LENGTH(typed); i++) {
        ck_assert_msg(!machine_assign(&machine, typed[i], &error), "%s", typed[i]);
        assert_contains(error.message, typed[i]);
    }
}

START_TEST(an_update_says_whether_it_changed_anything)
{
    machine.model = "EPYC";
    ck_assert(machine_update(&machine, &(struct machine){.tdp_w = 65}));
    ck_assert(!machine_update(&machine, &(struct machine){.tdp_w = 65, .model = "EPYC"}));
    ck_assert_str_eq(machine.model, "EPYC");
}

SUITE(a_release_is_taken_as_people_type_it, doubtful_facts_are_refused, an_update_says_whether_it_changed_anything)
