AC_PREREQ([2.69])
AC_INIT([buildgauge], [0.1.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
AC_PROG_LN_S
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is missing: install the package pkg-config])])
PKG_PROG_PKG_CONFIG

AC_CHECK_HEADER([linux/perf_event.h], [],
  [AC_MSG_ERROR([buildgauge needs Linux and its headers: install the package linux-libc-dev])])
BG_REQUIRE_LIBRARY([pfm], [pfm_initialize], [perfmon/pfmlib.h], [libpfm4-dev])
BG_REQUIRE_LIBRARY([csv], [csv_parse], [csv.h], [libcsv-dev])
BG_REQUIRE_LIBRARY([aio], [io_setup], [libaio.h], [libaio-dev])
BG_REQUIRE_LIBRARY([xlsxwriter], [workbook_new_opt], [xlsxwriter.h], [libxlsxwriter-dev])
BG_REQUIRE_MODULE([JANSSON], [jansson >= 2.11], [libjansson-dev])
BG_REQUIRE_MODULE([SMARTCOLS], [smartcols >= 2.33], [libsmartcols-dev])
BG_REQUIRE_MODULE([CRYPTO], [libcrypto >= 3.0], [libssl-dev])
BG_REQUIRE_MODULE([ZSTD], [libzstd >= 1.4], [libzstd-dev])
BG_REQUIRE_MODULE([LZ4], [liblz4], [liblz4-dev])
BG_REQUIRE_MODULE([ZLIB], [zlib], [zlib1g-dev])
BG_QUICK_START
BG_TEST_TOOLS

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat the compiler's warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_CFLAGS], [-Werror])])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
