/* From argv to a command and its options. */
#pragma once

#include "cli/command.h"

/* Sets `command` as soon as it is known, also on failure. It stays NULL for a bare --help or --version. */
bool arguments_parse(int argc, char **argv, const struct command **command, struct options *options,
                     struct error *error);
void options_free(struct options *options);
