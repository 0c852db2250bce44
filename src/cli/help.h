#pragma once

#include <stdio.h>

#include "cli/command.h"

/* A command's help, or for NULL the list of commands. */
void help_print(FILE *stream, const struct command *command);
