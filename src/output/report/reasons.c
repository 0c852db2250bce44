#include "output/report/reasons.h"

#include <math.h>
#include <stdlib.h>

#include "base/intern.h"
#include "output/report/chart.h"
#include "output/report/grid.h"
#include "output/report/html.h"
#include "output/report/runs_chart.h"
#include "table/step_changes.h"

/* The bars are logarithms, so those of the factors add up to that of their product. */
static struct axis axis_of_factors(const struct comparison *comparison)
{
    const double wholes[] = {comparison->factors.count ? comparison->factors.product : NAN,
                             comparison->platform.control, comparison->platform.ratio};
    struct axis axis = {.low = 0, .high = log(1.25)};
    for (size_t i = 0; i < comparison->factors.count + LENGTH(wholes); i++) {
        const double value = i < LENGTH(wholes) ? wholes[i] : comparison->factors.items[i - LENGTH(wholes)].value;
        if (value > 0 && isfinite(value)) {
            axis.low = fmin(axis.low, log(value));
            axis.high = fmax(axis.high, log(value));
        }
    }
    return axis;
}

static void write_bar(FILE *stream, const struct axis *axis, const char *classes, const char *title, double value)
{
    const double one = axis_place(axis, 0), end = axis_place(axis, log(value));
    html(stream, "<div class=\"factor %s\"><span>%s</span>", classes, title);
    chart_begin(stream, "", 24, title);
    html(stream, "<rect x=%.2f%% width=%.2f%% y=6 height=12 />", 100 * fmin(one, end), 100 * fabs(end - one));
    chart_line(stream, "range", (struct place){one, 0}, (struct place){one, 1});
    chart_end(stream);
    html(stream, "<span class=number>%s</span></div>\n", ratio_in_words(value));
}

static void write_factors(FILE *stream, const struct comparison *comparison, const struct axis *axis)
{
    const struct factors *factors = &comparison->factors;
    html(stream, "<figure class=factors><figcaption>Factors of the wall time: above 1 makes %s slower</figcaption>\n",
         html_name(comparison->other.name));
    for (size_t i = 0; i < factors->count; i++)
        write_bar(stream, axis, i == factors->largest ? "largest" : "", factors->items[i].title,
                  factors->items[i].value);
    write_bar(stream, axis, "whole", "the two median runs", factors->product);
    html(stream, "</figure>\n");
}

static void write_platform(FILE *stream, const struct platform *platform, const struct axis *axis)
{
    html(stream, "<figure class=platform><figcaption>The processor, and what is left beyond it</figcaption>\n");
    write_bar(stream, axis, "", "compute kernels", platform->control);
    write_bar(stream, axis, "largest", platform->is_hypervisor ? "hypervisor's cost" : "platform", platform->ratio);
    write_bar(stream, axis, "whole", "wall time", platform->control * platform->ratio);
    html(stream, "</figure>\n");
}

static struct cell median_cell(struct grid *grid, const struct metric_comparison *metric,
                               const struct observations *side)
{
    struct cell cell = cell_measured(grid, (struct measurement){.value = side->median, .quality = side->quality});
    if (!isnan(side->median))
        cell.text = intern(unit_format(metric->metric.unit, side->median).text);
    return cell;
}

static struct cell ratio_cell(double ratio, bool emphasised)
{
    return (struct cell){
        .number = ratio, .text = isnan(ratio) ? NULL : ratio_in_words(ratio), .emphasised = emphasised};
}

static void write_metrics(FILE *stream, const struct comparison *comparison)
{
    const char *const names[] = {html_name(comparison->base.name), html_name(comparison->other.name), "ratio",
                                 "95% from", "to"};
    struct grid grid = {0};
    grid_add_column(&grid, (struct column){.name = "metric"});
    for (size_t i = 0; i < LENGTH(names); i++)
        grid_add_column(&grid, (struct column){.name = names[i], .style = STYLE_GENERAL, .optional = true});
    grid_add_column(&grid, (struct column){.name = "verdict"});
    for (size_t i = 0; i < comparison->metrics.count; i++) {
        const struct metric_comparison *metric = &comparison->metrics.items[i];
        struct cell *cell = grid_add_row(&grid, NULL);
        *cell++ = cell_text(metric->metric.title);
        *cell++ = median_cell(&grid, metric, &metric->base);
        *cell++ = median_cell(&grid, metric, &metric->other);
        *cell++ = ratio_cell(metric->estimate.ratio, metric->confirmed);
        *cell++ = ratio_cell(metric->estimate.low, false);
        *cell++ = ratio_cell(metric->estimate.high, false);
        *cell = cell_text(metric->no_ratio ? intern_printf("no ratio: %s", metric->no_ratio)
                                           : verdict_in_words(metric, false));
    }
    html(stream, "<details><summary>Every metric</summary>\n");
    html_grid(stream, &grid, (struct grid_look){0});
    html(stream, "</details>\n");
    grid_free(&grid);
}

static struct side_runs profiled_part(const struct side_runs *side)
{
    struct side_runs part = {0};
    for (size_t i = 0; i < side->count; i++)
        if (side->items[i]->steps.length)
            APPEND(&part) = side->items[i];
    return part;
}

static void write_step_changes(FILE *stream, const struct comparison *comparison)
{
    const struct side_runs base = profiled_part(&comparison->base), other = profiled_part(&comparison->other);
    struct grid grid = {0};
    struct error error;
    if (!step_changes_grid(&grid, base.items, base.count, other.items, other.count, &error)) {
        html(stream, "<p class=left-out>The steps are not compared: %s</p>\n", error.message);
    } else if (grid.rows.count) {
        html(stream, "<h4>%s</h4>\n", grid.title);
        html_grid(stream, &grid, (struct grid_look){0});
    } else {
        html_notes(stream, &grid.notes);
    }
    grid_free(&grid);
    free(base.items);
    free(other.items);
}

void write_reasons(FILE *stream, const struct comparison *comparison)
{
    const struct axis axis = axis_of_factors(comparison);
    html(stream, "<div class=figures>\n");
    if (comparison->factors.count)
        write_factors(stream, comparison, &axis);
    if (!isnan(comparison->platform.ratio))
        write_platform(stream, &comparison->platform, &axis);
    html(stream, "</div>\n");
    write_step_changes(stream, comparison);
    html_notes(stream, &comparison->remarks);
    for (size_t i = 0; i < comparison->hints.count; i++)
        html(stream, "<p class=legend>%s: <code>%s</code></p>\n", comparison->hints.items[i].purpose,
             comparison->hints.items[i].command);
    write_metrics(stream, comparison);
}
