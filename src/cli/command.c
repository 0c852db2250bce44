#include "cli/command.h"

// clang-format off
#pragma weak command_run
#pragma weak command_profile
#pragma weak command_bench
#pragma weak command_import
#pragma weak command_compare
#pragma weak command_report
#pragma weak command_edit
#pragma weak command_events
#pragma weak command_doctor
// clang-format on

const struct command *const commands[] = {
    &command_run,    &command_profile, &command_bench, &command_import, &command_table,  &command_compare,
    &command_report, &command_edit,    &command_list,  &command_events, &command_doctor,
};
const size_t command_count = LENGTH(commands);

const struct command *command_find(const char *name)
{
    for (size_t i = 0; i < command_count; i++)
        if (commands[i] && text_equal(commands[i]->name, name))
            return commands[i];
    return NULL;
}
