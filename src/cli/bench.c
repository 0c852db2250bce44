#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/intern.h"
#include "base/lines.h"
#include "cli/bench_output.h"
#include "cli/command.h"
#include "cli/csv_file.h"
#include "cli/saving.h"
#include "measure/advice.h"
#include "measure/batch.h"
#include "measure/job_plan.h"
#include "measure/job_run.h"
#include "measure/signals.h"
#include "output/messages.h"
#include "record/results.h"

struct benching {
    const struct options *options;
    struct wishes wishes;
    struct jobs jobs;
    struct event_list *events;
    struct saving saving;
    struct batch batch;
    struct records records;
};

static bool has_own_column(const struct job *job)
{
    const struct sizes *sizes = job->workload->sizes;
    bool found = !sizes;
    for (size_t i = 0; !found && sizes->defaults[i]; i++)
        found = sizes->defaults[i] == job->size;
    return found;
}

/* A file has one header, so the rows must be of one table, with its fixed columns. */
static bool fits_one_csv(const struct jobs *jobs, struct error *error)
{
    const struct table *table = bench_table_of(&jobs->items[0]);
    for (size_t i = 0; i < jobs->count; i++) {
        const struct job *job = &jobs->items[i];
        if (bench_table_of(job) != table)
            return FAIL(error, "--csv takes one table, and these workloads fill both %s and %s", table->name,
                        bench_table_of(job)->name) ||
                   HINT(error, "name one suite, or write them all afterwards: buildgauge table all -o FILE.xlsx");
        if (!has_own_column(job))
            return FAIL(error, "--csv has no column for %s", job->name) ||
                   HINT(error, "write it afterwards: buildgauge table summary -o FILE.csv");
    }
    return true;
}

/* All that can be refused, and first what can be without writing anything. */
static bool get_ready(struct benching *benching, struct error *error)
{
    const struct options *options = benching->options;
    struct jobs *jobs = &benching->jobs;
    if (options->csv && !fits_one_csv(jobs, error))
        return false;
    benching->events = event_list_new(options->detailed, &options->events, error);
    if (!benching->events || !jobs_check_room(jobs, error))
        return false;
    signals_watch();
    struct strings skipped = {0};
    const bool ready = jobs_keep_available(jobs, &benching->wishes, &skipped, error) &&
                       saving_open(&benching->saving, options, error) &&
                       csv_file_check(options, bench_table_of(&jobs->items[0]), error);
    if (ready)
        say_remarks(&skipped);
    strings_free(&skipped);
    return ready;
}

static void show_progress(const struct benching *benching, const struct job *job, const char *stage)
{
    progress_passing("[%td/%zu] %s%s", job - benching->jobs.items + 1, benching->jobs.count, job->name, stage);
}

/* Rounds count from 0, through the warm-ups and on. */
static bool run_round(struct benching *benching, const struct open_job *open, uint64_t round, struct error *error)
{
    const struct options *options = benching->options;
    const bool warmup = round < options->warmup;
    const uint64_t number = round + 1 - (warmup ? 0 : options->warmup);
    const char *stage = intern_printf(": %s %" PRIu64 " of %" PRIu64, warmup ? "warm-up" : "run", number,
                                      warmup ? options->warmup : options->runs);
    show_progress(benching, open->job, options->warmup || options->runs > 1 ? stage : "");
    struct record *record =
        batch_new_record(&benching->batch, options->labels.count ? options->labels.items[0] : NULL, open->job->name);
    record->run = (uint32_t)number;
    const bool measured = job_measure(open, benching->events, record, error) || job_failed(open->job, error);
    if (!measured || warmup) {
        record_free(record);
        return measured;
    }
    records_add(&benching->records, record);
    return saving_add(&benching->saving, &record, 1, error);
}

static bool run_job(struct benching *benching, struct job *job, struct error *error)
{
    const struct options *options = benching->options;
    show_progress(benching, job, job->workload->disk_use == DISK_UNTIMED ? "" : ": writing the files");
    struct open_job open;
    bool sound = job_open(&open, job, error) || signals_stop_request() || job_failed(job, error);
    for (uint64_t round = 0; sound && !signals_stop_request() && round < options->warmup + options->runs; round++)
        sound = run_round(benching, &open, round, error);
    job_close(&open);
    if (signals_stop_request())
        say("%s was interrupted", job->name);
    return sound;
}

/* Up to the first character that JSON may spell in another way. */
static const char *plain_start(const char *text)
{
    size_t length = 0;
    while (text[length] >= ' ' && text[length] <= '~' && !strchr("\"\\/", text[length]))
        length++;
    return intern_part(text, length);
}

/* An amendment may also take a fact away, or move it to another label. */
static bool may_bear_on_facts(const char *line, const char *label, const struct strings *keys)
{
    if (strstr(line, "\"rev\""))
        return true;
    for (size_t i = 0; i < keys->count; i++)
        if (strstr(line, keys->items[i]))
            return strstr(line, label) != NULL;
    return false;
}

/* The saved records that may give this one's label a fact that it lacks, such as its price. The other lines are not
 * parsed, since a large file would take longer than the workloads. */
static struct records read_given_facts(const char *path, const struct record *record)
{
    struct records records = {0};
    struct stat status;
    if (!path || text_equal(path, "-") || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return records;
    struct strings keys = {0};
    for (size_t i = 0; i < machine_fact_count; i++)
        if (machine_facts[i].settable && !fact_is_known(&record->machine, &machine_facts[i]))
            strings_printf(&keys, "\"%s\"", machine_facts[i].key);
    const char *label = intern_printf("\"%s", plain_start(record->label));
    struct lines lines = {.fd = open(path, O_RDONLY | O_CLOEXEC), .longest = RESULTS_LONGEST_LINE};
    while (lines.fd >= 0 && keys.count && lines_next(&lines) == LINE_READ) {
        struct record *earlier = NULL;
        struct error damage;
        if (may_bear_on_facts(lines.line, label, &keys))
            results_parse_line(lines.line, (struct stored_text){.fd = -1, .length = (off_t)lines.length}, &earlier,
                               &damage);
        if (earlier)
            records_add(&records, earlier);
    }
    if (lines.fd >= 0)
        close(lines.fd);
    lines_free(&lines);
    strings_free(&keys);
    return records;
}

/* The batch's records after those whose facts carry over to them. */
static struct records with_given_facts(const struct benching *benching)
{
    const struct records *own = &benching->records;
    if (!own->count)
        return (struct records){0};
    struct error homeless;
    char *path = results_path(benching->options, &homeless);
    struct records all = read_given_facts(path, own->items[0]);
    free(path);
    for (size_t i = 0; i < own->count; i++)
        records_add(&all, record_copy(own->items[i]));
    return all;
}

/* What was measured is shown also after a fault, which stays the error. */
static bool conclude(const struct benching *benching, bool sound, struct error *error)
{
    struct catalog catalog;
    struct selection usable = {0};
    struct records records = with_given_facts(benching);
    catalog_build(&catalog, &records);
    for (size_t i = 0; i < catalog.count; i++)
        if (catalog.items[i].median && text_equal(catalog.items[i].first->batch, benching->batch.id))
            APPEND(&usable) = &catalog.items[i];
    struct error other;
    progress_clear();
    sound &=
        bench_show_tables(saving_other_output(&benching->saving), &benching->jobs, &usable, sound ? error : &other);
    if (usable.count && advise_on_counters(usable.items[0]->median, false, &other))
        say_error(&other);
    /* A row of a run that was cut short would stand in the file with holes. */
    if (sound && !signals_stop_request())
        sound = csv_file_append(benching->options, bench_table_of(&benching->jobs.items[0]), &usable, error);
    selection_free(&usable);
    catalog_free(&catalog);
    records_free(&records);
    return sound;
}

static bool run_jobs(struct benching *benching, struct error *error)
{
    const struct options *options = benching->options;
    batch_start(&benching->batch, &options->machine, options->dir ? options->dir : ".");
    if (options->full)
        bench_say_forecast(options, &benching->jobs);
    bool sound = true;
    for (size_t i = 0; sound && !signals_stop_request() && i < benching->jobs.count; i++)
        sound = run_job(benching, &benching->jobs.items[i], error);
    return conclude(benching, sound, error);
}

static bool run(const struct options *options, int *status, struct error *error)
{
    (void)status;
    struct benching benching = {
        .options = options,
        .wishes = {.names = options->operands,
                   .full = options->full,
                   .seconds = options->seconds,
                   .data_bytes = options->size,
                   .folder = options->dir},
    };
    const bool sound = jobs_plan(&benching.jobs, &benching.wishes, error) &&
                       (options->list ? bench_show_list(options, &benching.jobs, error)
                                      : get_ready(&benching, error) && run_jobs(&benching, error));
    if (benching.events)
        event_list_free(benching.events);
    records_free(&benching.records);
    saving_close(&benching.saving);
    jobs_free(&benching.jobs);
    return sound;
}

const struct command command_bench = {
    .name = "bench",
    .flag = IN_BENCH,
    .operands = "[SUITE|WORKLOAD...]",
    .summary = "run the built-in workloads, whose numbers compare with published ones",
    .details = "Runs built-in workloads, saves a record of each run, and shows their tables. The suites are pbs, "
               "speed, filters, os, build, cpu and fileio; with no name, all of them run briefly, in about a minute.\n"
               "A name may also be a kernel (pbs/verify, speed/sha256) or one size (speed/chacha20/16384, cpu/8).",
    .example = "buildgauge bench --full -l cpx11 --machine 'price=$5' --csv servers.csv cpu fileio/sync",
    .run = run,
};
