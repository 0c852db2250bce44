#include <locale.h>
#include <stdlib.h>

#include "tests/support/support.h"

int main(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    TCase *tests = tcase_create("all");
    /* Only against a hang: no test is timed. */
    tcase_set_timeout(tests, 300);
    tcase_add_checked_fixture(tests, NULL, scratch_remove);
    add_tests(tests);
    Suite *suite = suite_create("buildgauge");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_set_tap(runner, "-");
    srunner_run_all(runner, CK_SILENT);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
