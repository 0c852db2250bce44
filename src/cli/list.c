#include "cli/command.h"
#include "cli/table.h"

static bool run(const struct options *options, int *status, struct error *error)
{
    (void)status;
    return show_table(options, &table_list, options->operands.items, options->operands.count, error);
}

const struct command command_list = {
    .name = "list",
    .flag = IN_LIST,
    .operands = "[SOURCE...]",
    .summary = "show the saved series",
    .details = "Shows the saved series, oldest first. Their labels and ids are sources for the other commands.",
    .example = "buildgauge list --published",
    .run = run,
};
