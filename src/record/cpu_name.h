#pragma once

#include "record/facts.h"

/* Sets vendor and model as the published tables spell them, from a CPU's own name:
 * `Intel(R) Xeon(R) CPU E5-2620 v3 @ 2.40GHz` is Intel's `Xeon E5-2620 v3`. A vendor that it does not name stays. */
void machine_name_cpu(struct machine *machine, const char *brand);
