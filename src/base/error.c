#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

void error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = alloc_vprintf(format, arguments);
    va_end(arguments);
    snprintf(error->message, sizeof error->message, "%s", message);
    error->hint[0] = '\0';
    free(message);
}

void error_set_hint(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *hint = alloc_vprintf(format, arguments);
    va_end(arguments);
    snprintf(error->hint, sizeof error->hint, "%s", hint);
    free(hint);
}
