/* From the names on a command line to series. What is selected lives until the sources are closed. */
#pragma once

#include "cli/options.h"
#include "record/selection.h"

struct sources;

/* Reads nothing yet. */
struct sources *sources_open(const struct options *options);
/* Adds the series of one source: a label, a series' id or LABEL@N, else a file. --workload is not applied. */
bool sources_select(struct sources *sources, const char *name, struct selection *selection, struct error *error);
/* What `table`, `list` and `report` show: the named sources, or with none the whole results file; the published
 * results where --published adds them; and of those only --workload. */
bool sources_select_all(struct sources *sources, const char *const *names, size_t count, struct selection *selection,
                        struct error *error);
void sources_close(struct sources *sources);
