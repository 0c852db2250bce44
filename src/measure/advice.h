#pragma once

#include "record/record.h"

/* If a run on this machine lacks cycles and instructions, or has them for user mode only: true, with the cause and
 * the one remedy that fits. `can_estimate` says whether the command that measured has --estimate. */
bool advise_on_counters(const struct record *record, bool can_estimate, struct error *advice);
