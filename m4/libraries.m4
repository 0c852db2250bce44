# BG_REQUIRE_LIBRARY(LIBRARY, FUNCTION, HEADER, DEBIAN-PACKAGE)
# For a library that ships no pkg-config file everywhere.
AC_DEFUN([BG_REQUIRE_LIBRARY], [
  bg_found=no
  AC_CHECK_HEADER([$3], [AC_CHECK_LIB([$1], [$2], [bg_found=yes])])
  AS_IF([test $bg_found = no], [AC_MSG_ERROR([lib$1 is missing: install the package $4])])
  AC_SUBST([LIBRARY_LIBS], ["$LIBRARY_LIBS -l$1"])
])

# BG_REQUIRE_MODULE(VARIABLE-PREFIX, PKG-CONFIG-MODULE, DEBIAN-PACKAGE)
AC_DEFUN([BG_REQUIRE_MODULE], [
  PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([$2 is missing: install the package $3])])
  AC_SUBST([LIBRARY_CFLAGS], ["$LIBRARY_CFLAGS $$1_CFLAGS"])
  AC_SUBST([LIBRARY_LIBS], ["$LIBRARY_LIBS $$1_LIBS"])
])
