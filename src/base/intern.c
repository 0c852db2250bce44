#include "base/intern.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "base/text.h"

static struct map pool;

/* The bytes of the well-formed character at `byte`, or 0 (Unicode, table 3-7). */
static size_t character_length(const unsigned char *byte, size_t left)
{
    if (byte[0] < 0x80)
        return 1;
    const size_t length = byte[0] < 0xc2 ? 0 : byte[0] < 0xe0 ? 2 : byte[0] < 0xf0 ? 3 : byte[0] < 0xf5 ? 4 : 0;
    if (length == 0 || length > left)
        return 0;
    const unsigned lowest = byte[0] == 0xe0 ? 0xa0 : byte[0] == 0xf0 ? 0x90 : 0x80;
    const unsigned highest = byte[0] == 0xed ? 0x9f : byte[0] == 0xf4 ? 0x8f : 0xbf;
    if (byte[1] < lowest || byte[1] > highest)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((byte[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

static char *valid_copy(const char *text, size_t length)
{
    struct text valid = {0};
    size_t copied = 0;
    for (size_t i = 0; i < length;) {
        const size_t step = character_length((const unsigned char *)text + i, length - i);
        if (step == 0) {
            text_add_part(&valid, text + copied, i - copied);
            text_add(&valid, "\xef\xbf\xbd");
            copied = i + 1;
        }
        i += step ? step : 1;
    }
    text_add_part(&valid, text + copied, length - copied);
    return valid.bytes;
}

const char *intern_part(const char *text, size_t length)
{
    length = strnlen(text, length);
    const struct map_entry *known = map_find(&pool, text, length);
    if (known)
        return known->key;
    char *valid = valid_copy(text, length);
    known = map_find(&pool, valid, strlen(valid));
    if (known) {
        free(valid);
        return known->key;
    }
    map_put(&pool, valid, 0);
    return valid;
}

const char *intern(const char *text) { return text ? intern_part(text, strlen(text)) : NULL; }

const char *intern_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = alloc_vprintf(format, arguments);
    va_end(arguments);
    const char *interned = intern_part(text, strlen(text));
    free(text);
    return interned;
}

void intern_forget_all(void)
{
    for (size_t i = 0; i < pool.capacity; i++)
        free((void *)pool.entries[i].key);
    map_free(&pool);
}
