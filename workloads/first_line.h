#pragma once

/* The first line that a program prints, interned; NULL unless it starts and exits with 0. Its messages are dropped. */
const char *first_line_of(const char *const *argv);
