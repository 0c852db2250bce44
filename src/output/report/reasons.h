/* What lies behind one comparison's ratio. */
#pragma once

#include <stdio.h>

#include "analysis/comparison.h"

/* The factors and the hypervisor's cost as bars, then the steps that changed, the remarks on fairness, and a table
 * of every metric. */
void write_reasons(FILE *stream, const struct comparison *comparison);
