#include "workloads/workload.h"

#include <stdlib.h>
#include <string.h>

#include "base/intern.h"

void traits_add_number(struct traits *traits, const char *key, uint64_t number)
{
    APPEND(traits) = (struct trait){.key = key, .number = (double)number};
}

void traits_add_text(struct traits *traits, const char *key, const char *text)
{
    APPEND(traits) = (struct trait){.key = key, .text = intern(text)};
}

bool answer_is_right(bool right, const char *expected, struct error *error)
{
    return right || FAIL(error, "wrong answer: expected %s", expected) ||
           HINT(error, "suspect the library or compiler, the memory, or an overclocked CPU; no figure is saved");
}

bool digest_matches(const uint8_t *digest, size_t length, const char *hexadecimal)
{
    struct text spelt = {0};
    for (size_t i = 0; i < length; i++)
        text_printf(&spelt, "%02x", digest[i]);
    const bool matches = text_equal(spelt.bytes, hexadecimal);
    text_free(&spelt);
    return matches;
}

uint8_t *alloc_resident(size_t bytes)
{
    void *memory = NULL;
    /* Page-aligned, as O_DIRECT needs. */
    if (posix_memalign(&memory, 4096, bytes) != 0)
        memory = NULL;
    explicit_bzero(alloc_checked(memory), bytes);
    return memory;
}
