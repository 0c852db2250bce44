# BG_QUICK_START
# libpfm4's event tables hold 40,000 pointers, which the loader rewrites at every start unless their addresses are fixed.
AC_DEFUN([BG_QUICK_START], [
  AC_ARG_ENABLE([quick-start], [AS_HELP_STRING([--disable-quick-start],
    [link libpfm4 as a shared library, and keep the compiler's default of a position-independent program])])
  AC_MSG_CHECKING([whether libpfm4 is linked at a fixed address])
  bg_fixed=no
  AS_IF([test "$enable_quick_start" != no], [
    bg_libs=$LIBS
    LIBS="-no-pie -l:libpfm.a $LIBS"
    AC_LINK_IFELSE([AC_LANG_CALL([], [pfm_initialize])], [
      bg_fixed=yes
      LIBRARY_LIBS=$(echo "$LIBRARY_LIBS" | sed 's/-lpfm/-no-pie -l:libpfm.a/')])
    LIBS=$bg_libs])
  AC_MSG_RESULT([$bg_fixed])
])
