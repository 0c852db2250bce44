/* On each workload, every label against the first that ran it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lineup.h"
#include "base/intern.h"
#include "output/report/html.h"
#include "output/report/marks.h"
#include "output/report/reasons.h"
#include "output/report/runs_chart.h"
#include "output/report/sections.h"
#include "table/findings.h"

enum { MOST_PAIRINGS = 80, MOST_COMMANDS = 120, MOST_KERNELS = 600, MOST_ANSWERS = 4, MOST_WITH_SUITES = 8, FEW = 3 };

/* The sentence with the equation is left out, since the bars show it. */
static void write_why(FILE *stream, const struct comparison *comparison)
{
    const char *mark = "";
    for (size_t i = 0; i < comparison->reasons.count; i++) {
        if (comparison->factors.count && strstr(comparison->reasons.items[i], comparison->factors.equation)) {
            mark = factors_quality(comparison);
            continue;
        }
        html(stream, "<p>%s", comparison->reasons.items[i]);
        mark_words(stream, mark);
        html(stream, "</p>\n");
        mark = "";
    }
}

static void write_warnings(FILE *stream, const struct comparison *comparisons, size_t count)
{
    struct selection series = {0};
    for (size_t i = 0; i < count; i++) {
        const struct selection *sides[] = {&comparisons[i].base.series, &comparisons[i].other.series};
        for (size_t side = 0; side < LENGTH(sides); side++)
            for (size_t s = 0; s < sides[side]->count; s++)
                APPEND(&series) = sides[side]->items[s];
    }
    mark_series_warnings(stream, &series);
    selection_free(&series);
}

/* Of a few ratios each is an answer; of more, only the two ends are. NULL for one that is not. */
static const char *rank_among(const double *ratios, size_t count, size_t index)
{
    size_t below = 0, known = 0;
    for (size_t i = 0; i < count; i++) {
        known += isnan(ratios[i]) ? 0 : 1;
        below += ratios[i] < ratios[index] || (ratios[i] == ratios[index] && i < index);
    }
    if (count <= FEW || (known == 0 && index == 0))
        return "";
    if (isnan(ratios[index]) || (below > 0 && below + 1 < known))
        return NULL;
    return intern_printf("the %s ratio of %zu", below ? "highest" : "lowest", known);
}

static void answer_command(struct page *page, const struct comparison *comparison, const char *rank)
{
    FILE *stream = page->answers;
    const struct metric_comparison *primary = comparison_primary(comparison);
    page_answer(page, comparison->other.newest,
                isnan(primary->estimate.ratio) ? "–" : ratio_in_words(primary->estimate.ratio),
                intern_printf("%s, %s", primary->metric.title, verdict_in_words(primary, true)), tone_class(primary));
    html(stream, "<div><p class=lead>");
    html_sentences(stream, &comparison->answer);
    html(stream, "<span class=aside>%s</span>", rank);
    const struct quality quality = quality_combine(&primary->base.quality, &primary->other.quality);
    mark_words(stream, quality_describe(&quality));
    write_warnings(stream, comparison, 1);
    mark_remarks_below(stream, &comparison->remarks, "comparisons");
    html(stream, "</p>\n");
    write_why(stream, comparison);
    html(stream, "</div>\n");
}

static void write_command(struct page *page, const struct comparisons *group, const struct findings *findings)
{
    FILE *stream = page->body;
    const struct comparison *first = group->items[0];
    html(stream, "<article class=comparison><h3><code>%s</code> <span class=aside>%s</span></h3>\n",
         html_name(first->workload), comparison_primary(first)->metric.title);
    runs_chart_of_workload(stream, group);
    double *ratios = alloc_zeroed(group->count, sizeof *ratios);
    for (size_t i = 0; i < group->count; i++)
        ratios[i] = comparison_primary(group->items[i])->estimate.ratio;
    for (size_t i = 0; i < group->count; i++) {
        const struct comparison *comparison = group->items[i];
        const char *rank = rank_among(ratios, group->count, i);
        const bool answers = rank && page->answer_count < MOST_ANSWERS;
        if (answers)
            answer_command(page, comparison, rank);
        map_put(&page->answered, comparison->base.newest->id, 0);
        map_put(&page->answered, comparison->other.newest->id, 0);
        html(stream, "<details%s><summary>%s against %s", group->count <= FEW ? " open" : "",
             html_name(comparison->other.name), html_name(comparison->base.name));
        if (comparison->commands_differ)
            html(stream, " <span class=mark>another command line</span>");
        html(stream, "</summary>\n");
        if (!answers) {
            html(stream, "<p>");
            html_sentences(stream, &comparison->answer);
            html(stream, "</p>\n");
            write_why(stream, comparison);
        }
        write_reasons(stream, comparison, findings_steps(findings, comparison));
        html(stream, "</details>\n");
    }
    free(ratios);
    html(stream, "</article>\n");
}

struct groups {
    struct comparisons *items;
    size_t count, capacity;
};

static struct groups group_commands(const struct lineup *lineup, struct strings *failures)
{
    struct groups groups = {0};
    struct map places = {0};
    for (size_t p = 0; p < lineup->pairings.count; p++) {
        for (size_t i = 0; i < lineup->pairings.items[p].count; i++) {
            const struct comparison *comparison = &lineup->pairings.items[p].items[i];
            const struct metric_comparison *primary = comparison_primary(comparison);
            if (!primary)
                strings_printf(failures, "%s: %s and %s have no metric in common", comparison->workload,
                               comparison->base.name, comparison->other.name);
            if (!primary || comparison->is_kernel)
                continue;
            const char *key = intern_printf("%s %s", comparison->base.newest->id, primary->metric.name);
            const size_t place = map_get(&places, key);
            if (place == MAP_ABSENT)
                map_put(&places, key, groups.count);
            struct comparisons *group = place < groups.count ? &groups.items[place] : &APPEND(&groups);
            APPEND(group) = comparison;
        }
    }
    map_free(&places);
    return groups;
}

static int latest_group_first(const void *left, const void *right)
{
    const struct comparisons *a = left, *b = right;
    return series_compare_age(b->items[0]->other.newest, a->items[0]->other.newest);
}

static void write_commands(struct page *page, struct lineup *lineup, const struct findings *findings)
{
    struct groups groups = group_commands(lineup, &lineup->failures);
    if (groups.count)
        qsort(groups.items, groups.count, sizeof *groups.items, latest_group_first);
    size_t shown = 0, all = 0;
    for (size_t i = 0; i < groups.count; i++) {
        all += groups.items[i].count;
        if (shown < MOST_COMMANDS) {
            write_command(page, &groups.items[i], findings);
            shown += groups.items[i].count;
        }
        free(groups.items[i].items);
    }
    free(groups.items);
    html_left_out(page->body, shown, all, "comparisons of commands, the latest", "Choose others with --workload.");
}

struct suite_entry {
    const struct pairing *pairing;
    const struct suite_mean *mean;
};

struct suite_entries {
    struct suite_entry *items;
    size_t count, capacity;
};

static bool runs_are_too_few(const struct comparison *comparisons, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (comparison_primary(&comparisons[i]) && comparison_primary(&comparisons[i])->verdict == VERDICT_TOO_FEW)
            return true;
    return false;
}

static void write_suite(struct page *page, const struct suite_entries *entries, bool unfolded, size_t *kernels)
{
    FILE *stream = page->body;
    double *ratios = alloc_zeroed(entries->count, sizeof *ratios);
    for (size_t i = 0; i < entries->count; i++)
        ratios[i] = entries->items[i].mean->ratio;
    html(stream, "<article class=comparison><h3><code>%s</code> <span class=aside>against %s</span></h3>\n",
         entries->items->mean->suite, html_name(entries->items->pairing->base));
    for (size_t i = 0; i < entries->count; i++) {
        const struct suite_mean *mean = entries->items[i].mean;
        const struct comparison *first = &entries->items[i].pairing->items[mean->first];
        const char *rank = rank_among(ratios, entries->count, i);
        if (rank && !isnan(mean->ratio) && page->answer_count < MOST_WITH_SUITES) {
            page_answer(page, first->other.newest, ratio_in_words(mean->ratio), "speed", "minor");
            html(page->answers, "<div><p>%s <span class=aside>%s</span>", mean->answer, rank);
            write_warnings(page->answers, first, mean->count);
            if (runs_are_too_few(first, mean->count))
                mark_words(page->answers, "too few runs for a verdict");
            html(page->answers, "</p></div>\n");
        }
        html(stream, "<details%s><summary>%s", unfolded ? " open" : "", mean->answer);
        write_warnings(stream, first, mean->count);
        html(stream, "</summary>\n");
        *kernels += mean->count;
        if (*kernels <= MOST_KERNELS)
            runs_chart_of_kernels(stream, first, mean->count);
        else
            html(stream, "<p class=left-out>The page has no room for these kernels. Name fewer labels.</p>\n");
        struct strings remarks = {0};
        for (size_t k = 0; k < mean->count; k++)
            for (size_t r = 0; r < first[k].remarks.count; r++)
                strings_add_once(&remarks, first[k].remarks.items[r]);
        html_notes(stream, &remarks);
        strings_free(&remarks);
        html(stream, "</details>\n");
    }
    html(stream, "</article>\n");
    free(ratios);
}

static void write_suites(struct page *page, const struct pairings *pairings)
{
    struct {
        struct suite_entries *items;
        size_t count, capacity;
    } suites = {0};
    struct map places = {0};
    for (size_t p = 0; p < pairings->count; p++) {
        const struct pairing *pairing = &pairings->items[p];
        for (size_t i = 0; i < pairing->suites.count; i++) {
            const char *key = intern_printf("%s %s", pairing->suites.items[i].suite, pairing->base);
            const size_t place = map_get(&places, key);
            if (place == MAP_ABSENT)
                map_put(&places, key, suites.count);
            struct suite_entries *entries = place < suites.count ? &suites.items[place] : &APPEND(&suites);
            APPEND(entries) = (struct suite_entry){.pairing = pairing, .mean = &pairing->suites.items[i]};
        }
    }
    for (size_t i = 0, kernels = 0; i < suites.count; i++) {
        write_suite(page, &suites.items[i], suites.count == 1 && suites.items[i].count == 1, &kernels);
        free(suites.items[i].items);
    }
    map_free(&places);
    free(suites.items);
}

bool section_comparisons(struct page *page, struct error *error)
{
    struct lineup lineup;
    lineup_make(&lineup, page->all, page->settings, MOST_PAIRINGS);
    struct findings findings = {.pairings = lineup.pairings};
    const bool sound = findings_add_steps(&findings, error);
    if (sound && (lineup.pairings.count || lineup.failures.count)) {
        page_section(page, "comparisons", "Comparisons");
        html(page->body, "<p class=legend>Each dot is a run; a hollow one has a warning. The dashed line is the base's "
                         "median, and the bracket is the 95%% interval of the ratio to it.</p>\n");
        write_commands(page, &lineup, &findings);
        write_suites(page, &lineup.pairings);
        html_notes(page->body, &lineup.failures);
        html_left_out(page->body, MOST_PAIRINGS, MOST_PAIRINGS + lineup.left_out, "pairs of labels, the latest",
                      "Name the labels that you want.");
    }
    findings_free(&findings);
    strings_free(&lineup.failures);
    return sound;
}
