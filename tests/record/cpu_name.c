#include "record/cpu_name.h"

#include "tests/support/support.h"

static const struct {
    const char *brand, *vendor, *model;
} names[] = {
    {"Intel(R) Xeon(R) CPU E5-2620 v3 @ 2.40GHz", "Intel", "Xeon E5-2620 v3"},
    {"Intel(R) Xeon(R) CPU E5-2670 0 @ 2.60GHz", "Intel", "Xeon E5-2670"},
    {"Intel(R) Xeon(R) CPU E3-1230 V2 @ 3.30GHz", "Intel", "Xeon E3-1230 v2"},
    {"INTEL(R) XEON(R) PLATINUM 8581C CPU @ 2.10GHz", "Intel", "Xeon Platinum 8581C"},
    {"Intel Xeon Processor (Skylake, IBRS)", "Intel", "Xeon (Skylake, IBRS)"},
    {"Intel(R) Core(TM) i9-9900K CPU @ 3.60GHz", "Intel", "i9-9900K"},
    {"Intel\xc2\xae Core\xe2\x84\xa2 i9-10900X", "Intel", "i9-10900X"},
    {"12th Gen Intel(R) Core(TM) i7-12700K", "Intel", "i7-12700K"},
    {"Intel(R) Core(TM) Ultra 7 155H", "Intel", "Core Ultra 7 155H"},
    {"Intel(R) Celeron(R) J4105 CPU @ 1.50GHz", "Intel", "Celeron J4105"},
    {"Intel(R) Core(TM)2 Duo CPU     E8500  @ 3.16GHz", "Intel", "Core 2 Duo E8500"},
    {"AMD Ryzen 7 5800X 8-Core Processor             ", "AMD", "Ryzen 7 5800X"},
    {"amd ryzen 7 3700x", "AMD", "Ryzen 7 3700X"},
    {"AMD Ryzen 7 PRO 4750U with Radeon Graphics", "AMD", "Ryzen 7 PRO 4750U"},
    {"AMD Ryzen Threadripper PRO 5995WX 64-Cores", "AMD", "Ryzen Threadripper PRO 5995WX"},
    {"AMD EPYC 7302P 16-Core Processor", "AMD", "EPYC 7302P"},
    {"AMD FX(tm)-8350 Eight-Core Processor", "AMD", "FX-8350"},
    {"AMD A10-7850K Radeon R7, 12 Compute Cores 4C+8G", "AMD", "A10-7850K"},
    {"AMD Athlon(tm) 64 X2 Dual Core Processor 4200+", "AMD", "Athlon 64 X2 4200+"},
    {"QEMU Virtual CPU version 2.5+", NULL, "QEMU Virtual version 2.5+"},
    {"Genuine Intel(R) CPU @ 2.00GHz", "Intel", NULL},
    {"", NULL, NULL},
};

START_TEST(models_are_spelt_as_published)
{
    for (size_t i = 0; i < LENGTH(names); i++) {
        struct machine machine = {0};
        machine_name_cpu(&machine, names[i].brand);
        ck_assert_pstr_eq(machine.vendor, names[i].vendor);
        ck_assert_pstr_eq(machine.model, names[i].model);
    }
}

START_TEST(a_published_spelling_stays_and_so_does_its_vendor)
{
    for (size_t i = 0; i < LENGTH(names); i++) {
        struct machine machine = {.vendor = "known"};
        machine_name_cpu(&machine, names[i].model ? names[i].model : "");
        ck_assert_str_eq(machine.vendor, "known");
        ck_assert_pstr_eq(machine.model, names[i].model);
    }
}

SUITE(models_are_spelt_as_published, a_published_spelling_stays_and_so_does_its_vendor)
