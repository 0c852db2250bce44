#include "cli/variants.h"

#include <stdlib.h>

#include "base/intern.h"
#include "record/secrets.h"

static struct variant variant_of_words(const struct strings *words)
{
    struct variant variant = {.argv = alloc_zeroed(words->count + 1, sizeof *variant.argv)};
    struct text line = {0};
    for (size_t i = 0; i < words->count; i++) {
        variant.argv[i] = words->items[i];
        text_separate(&line, " ");
        text_add_shell_word(&line, words->items[i]);
    }
    variant.command = mask_secrets(text_finish(&line));
    return variant;
}

static struct variant variant_of_line(const char *line)
{
    struct variant variant = {.argv = alloc_zeroed(4, sizeof *variant.argv), .command = mask_secrets(line)};
    variant.argv[0] = "/bin/sh";
    variant.argv[1] = "-c";
    variant.argv[2] = line;
    return variant;
}

bool variants_read(const struct options *options, struct variant **variants, size_t *count, struct error *error)
{
    const struct strings *lines = &options->lines, *labels = &options->labels;
    if (lines->count && options->operands.count)
        return FAIL(error, "there are -c lines and also a command, '%s'", options->operands.items[0]) ||
               HINT(error, "give one or the other, and put each -c line in quotes");
    if (!lines->count && !options->operands.count)
        return FAIL(error, "there is no command to measure") || HINT(error, "for example: buildgauge -- make");
    *count = lines->count ? lines->count : 1;
    *variants = alloc_zeroed(*count, sizeof **variants);
    if (labels->count > *count)
        return FAIL(error, "there are %zu labels for %zu command%s", labels->count, *count, plural(*count));
    for (size_t i = 0; i < *count; i++) {
        struct variant *variant = &(*variants)[i];
        *variant = lines->count ? variant_of_line(lines->items[i]) : variant_of_words(&options->operands);
        variant->label = i < labels->count ? intern(labels->items[i]) : *count > 1 ? variant->command : NULL;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (text_equal((*variants)[earlier].label, variant->label))
                return FAIL(error, "two variants have the label '%s'", variant->label) ||
                       HINT(error, "give each -c line a --label of its own");
    }
    return true;
}

void variants_free(struct variant *variants, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(variants[i].argv);
    free(variants);
}
