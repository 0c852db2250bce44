/* What data/cpus.csv knows about the published CPUs. */
#pragma once

#include "record/facts.h"

struct cpu_facts;

/* Without the file it knows no CPU, and the cells stay empty. */
struct cpu_facts *cpu_facts_load(void);
/* Fills in what the machine lacks, if its model is there. */
void cpu_facts_complete(const struct cpu_facts *known, struct machine *machine);
void cpu_facts_free(struct cpu_facts *known);
