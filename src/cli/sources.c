#include "cli/sources.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/nearest.h"
#include "cli/saving.h"
#include "output/messages.h"
#include "record/results.h"

struct loaded {
    int fd;
    struct records records;
    struct catalog catalog;
};

struct sources {
    const struct options *options;
    struct loaded *saved; /* the results file, once a name needs it */
    struct loaded **items;
    size_t count, capacity;
};

struct sources *sources_open(const struct options *options)
{
    struct sources *sources = alloc_zeroed(1, sizeof *sources);
    sources->options = options;
    return sources;
}

static struct loaded *add_loaded(struct sources *sources)
{
    struct loaded *loaded = alloc_zeroed(1, sizeof *loaded);
    loaded->fd = -1;
    APPEND(sources) = loaded;
    return loaded;
}

static bool load_results(struct loaded *loaded, const char *path, struct error *error)
{
    struct strings remarks = {0};
    loaded->fd = results_open(path, error);
    const bool read = loaded->fd >= 0 && results_read(loaded->fd, path, &loaded->records, &remarks, error);
    const bool unreadable = read && remarks.count && !loaded->records.count;
    say_remarks(&remarks);
    catalog_build(&loaded->catalog, &loaded->records);
    return read && (!unreadable || FAIL(error, "%s has no record that can be read", path));
}

static bool load_saved(struct sources *sources, struct error *error)
{
    if (sources->saved)
        return true;
    char *path = results_path(sources->options, error);
    sources->saved = add_loaded(sources);
    const bool not_yet = path && !text_equal(path, "-") && access(path, F_OK) != 0 && errno == ENOENT;
    const bool loaded = path && (not_yet || load_results(sources->saved, path, error));
    free(path);
    return loaded;
}

static bool refuse_name(const struct catalog *catalog, const char *name, struct error *error)
{
    struct strings labels = {0};
    for (size_t i = 0; i < catalog->count; i++)
        APPEND(&labels) = catalog->items[i].first->label;
    const char *nearest = nearest_names(name, &labels);
    strings_free(&labels);
    error_set(error, "'%s' is neither a saved label or series nor a file", name);
    return nearest ? HINT(error, "did you mean %s?", nearest) : HINT(error, "buildgauge list shows what is saved");
}

bool sources_select(struct sources *sources, const char *name, struct selection *selection, struct error *error)
{
    if (!text_starts_with(name, "./") && !text_equal(name, "-")) {
        if (!load_saved(sources, error))
            return false;
        if (selection_add_named(selection, &sources->saved->catalog, name))
            return true;
        if (access(name, F_OK) != 0)
            return refuse_name(&sources->saved->catalog, name, error);
    }
    struct loaded *file = add_loaded(sources);
    if (!load_results(file, name, error))
        return false;
    selection_add_catalog(selection, &file->catalog);
    return true;
}

bool sources_select_all(struct sources *sources, const char *const *names, size_t count, struct selection *selection,
                        struct error *error)
{
    if (count == 0) {
        if (!load_saved(sources, error))
            return false;
        selection_add_catalog(selection, &sources->saved->catalog);
    }
    for (size_t i = 0; i < count; i++)
        if (!sources_select(sources, names[i], selection, error))
            return false;
    selection_drop_repeats(selection);
    const char *workload = sources->options->workload;
    if (!workload)
        return true;
    selection_keep_workload(selection, workload);
    return selection->count || FAIL(error, "no series has the workload '%s'", workload) ||
           HINT(error, "buildgauge list shows what is saved");
}

void sources_close(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        catalog_free(&sources->items[i]->catalog);
        records_free(&sources->items[i]->records);
        if (sources->items[i]->fd >= 0)
            close(sources->items[i]->fd);
        free(sources->items[i]);
    }
    free(sources->items);
    free(sources);
}
