# BG_TEST_TOOLS
# Only `make check` needs these, so their absence is its error and not configure's.
AC_DEFUN([BG_TEST_TOOLS], [
  PKG_CHECK_MODULES([CHECK], [check >= 0.11], [], [MISSING_TEST_PACKAGES=check])
  AC_ARG_VAR([PYTHON], [a Python 3 that has pytest, for the tests])
  AC_MSG_CHECKING([for a Python with pytest])
  for bg_python in $PYTHON /usr/bin/python3 python3 none; do
    "$bg_python" -c 'import pytest' 2>/dev/null && break
  done
  PYTHON=$bg_python
  AC_MSG_RESULT([$PYTHON])
  AS_IF([test "$PYTHON" = none], [MISSING_TEST_PACKAGES="$MISSING_TEST_PACKAGES python3-pytest"])
  AC_SUBST([MISSING_TEST_PACKAGES])
  AM_CONDITIONAL([CAN_TEST], [test -z "$MISSING_TEST_PACKAGES"])
])
