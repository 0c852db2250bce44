ACLOCAL_AMFLAGS = -I m4
ARFLAGS = cr

AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir) -DPKGDATADIR='"$(pkgdatadir)"' $(LIBRARY_CFLAGS)
AM_CFLAGS = -std=gnu11 -pthread -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wwrite-strings -Wformat=2 -Wvla $(WERROR_CFLAGS)
# For the tests, which are all the other programs.
LDADD = tests/libsupport.a libbuildgauge.a $(CHECK_LIBS) $(LIBRARY_LIBS) -lm

bin_PROGRAMS = buildgauge
noinst_LIBRARIES = libbuildgauge.a
buildgauge_SOURCES =
buildgauge_LDFLAGS = -Wl,--whole-archive,libbuildgauge.a,--no-whole-archive
buildgauge_LDADD = $(LIBRARY_LIBS) -lm
buildgauge_DEPENDENCIES = libbuildgauge.a
libbuildgauge_a_SOURCES =
dist_pkgdata_DATA =
unit_tests =
binary_tests =
test_helpers =
EXTRA_DIST = LICENSE README.md docs scripts .clang-format .clang-tidy
dist_man_MANS = docs/buildgauge.1
CLEANFILES =

include src/base/Makemodule.am
include src/record/Makemodule.am
include src/measure/Makemodule.am
include src/table/Makemodule.am
include src/output/Makemodule.am
include src/cli/Makemodule.am
include data/Makemodule.am
include scripts/Makemodule.am
include parts/counters.am
include parts/bench.am
include parts/import.am
include parts/published.am
include parts/compare.am
include parts/profile.am
include parts/estimate.am
include parts/report.am
include tests/Makemodule.am
