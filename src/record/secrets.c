#include "record/secrets.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/intern.h"
#include "base/text.h"

enum { MOST_PASSES = 8 };

/* A name is secret if it holds one of these, */
static const char *const secret_stems[] = {"password",  "passwd",     "passphrase",    "secret",    "apikey",
                                           "accesskey", "credential", "authorization", "storepass", "keypass"};
/* or if one of these is a word of it: KEY, but not MONKEY or KEYBOARD. */
static const char *const secret_words[] = {"key", "pass", "pwd", "auth", "pat", "cookie", "jwt", "sig"};
static const char *const token_prefixes[] = {"ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "xoxb-", "xoxp-"};
static const char *const auth_schemes[] = {"Bearer ", "Basic ", "token "};

/* A part of the line to hide; empty if there is none. */
struct span {
    const char *start, *end;
};

static bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_' || c == '-' || c == '.'; }

static bool holds(const char *name, size_t length, const char *part, bool starts_word, bool ends_word)
{
    const size_t size = strlen(part);
    for (size_t i = 0; i + size <= length; i++) {
        if (strncasecmp(name + i, part, size) != 0)
            continue;
        const bool at_start = i == 0 || !isalpha((unsigned char)name[i - 1]) ||
                              (islower((unsigned char)name[i - 1]) && isupper((unsigned char)name[i]));
        const bool at_end = i + size == length || !isalpha((unsigned char)name[i + size]) ||
                            (islower((unsigned char)name[i + size - 1]) && isupper((unsigned char)name[i + size]));
        if ((at_start || !starts_word) && (at_end || !ends_word))
            return true;
    }
    return false;
}

static bool is_secret_name(const char *name, size_t length)
{
    bool secret = holds(name, length, "token", false, true);
    for (size_t i = 0; i < LENGTH(secret_stems); i++)
        secret |= holds(name, length, secret_stems[i], false, false);
    for (size_t i = 0; i < LENGTH(secret_words); i++)
        secret |= holds(name, length, secret_words[i], true, true);
    return secret;
}

/* The end of the shell word at `text`, where `quote` is the quote that is open, if any. */
static const char *word_end(const char *text, char quote)
{
    const char *end = text;
    for (char inner = '\0'; *end; end++) {
        if (quote == '\'' && text_starts_with(end, "'\\''")) {
            /* A single quote within a single-quoted word. */
            if (inner != '"')
                inner = (char)(inner ? '\0' : '\'');
            end += 3;
        } else if (*end == '\\' && end[1] && (inner ? inner : quote) != '\'') {
            end++;
        } else if (*end == quote || (!inner && (isspace((unsigned char)*end) || strchr(";&|)", *end)))) {
            break;
        } else if (*end == inner) {
            inner = '\0';
        } else if (!inner && (*end == '"' || *end == '\'')) {
            inner = *end;
        }
    }
    return end;
}

/* Where a quote opened right before the name, as in 'TOKEN=two words', the value runs to its end. */
static const char *quoted_end(const char *text, char quote)
{
    while (*text && (*text != quote || text_starts_with(text, "'\\''")))
        text += *text == quote ? 4 : *text == '\\' && quote == '"' && text[1] ? 2 : 1;
    return text;
}

static struct span url_secret(const char *after_scheme)
{
    const char *at = memrchr(after_scheme, '@', strcspn(after_scheme, "/ \t\n"));
    if (!at)
        return (struct span){0};
    const char *colon = memchr(after_scheme, ':', (size_t)(at - after_scheme));
    /* A long user name with no password is a token. */
    if (colon || at - after_scheme >= 20)
        return (struct span){.start = colon ? colon + 1 : after_scheme, .end = at};
    return (struct span){0};
}

/* The secret that the name from `name` to `after` announces, or is. */
static struct span secret_at(const char *name, const char *after, char quote, bool opens_quote)
{
    for (size_t i = 0; i < LENGTH(token_prefixes); i++)
        if (text_starts_with(name, token_prefixes[i]) && after - name >= 20)
            return (struct span){.start = name, .end = after};
    if (text_starts_with(after, "://"))
        return url_secret(after + 3);
    const char *value = after + strspn(after, " ");
    const size_t length = (size_t)(after - name);
    if (*after == ' ' && (strncmp(name, "-u ", 3) == 0 || strncmp(name, "--user ", 7) == 0)) {
        const char *end = word_end(value, quote), *colon = memchr(value, ':', (size_t)(end - value));
        /* user:password, but not the numbers of a container's user and group. */
        if (colon && !isdigit((unsigned char)*value) && *value != '$') {
            /* Hiding only the password would leave a quote or an escape without its end. */
            const bool quoted = value + strcspn(value, "'\"\\:") < colon;
            return (struct span){.start = quoted ? value : colon + 1, .end = end};
        }
    }
    /* The D of -DKEY=… is the option, not a part of the name. */
    const size_t option = length > 2 && name[0] == '-' && isupper((unsigned char)name[1]) ? 2 : 0;
    if (!is_secret_name(name + option, length - option))
        return (struct span){0};
    if (*after == '=' || (*after && strchr(":+?", *after) && after[1] == '=')) {
        value = strchr(after, '=') + 1;
    } else if (*after == ':' && quote) {
        value = after + 1 + strspn(after + 1, " ");
        for (size_t i = 0; i < LENGTH(auth_schemes); i++)
            if (strncasecmp(value, auth_schemes[i], strlen(auth_schemes[i])) == 0)
                value += strlen(auth_schemes[i]);
    } else if (*after != ' ' || name[0] != '-' || *value == '-') {
        return (struct span){0};
    }
    const bool whole_quote = opens_quote && *after != ' ';
    return (struct span){.start = value, .end = whole_quote ? quoted_end(value, quote) : word_end(value, quote)};
}

static const char *mask_once(const char *line)
{
    struct text masked = {0};
    const char *copied = line;
    char quote = '\0';
    for (const char *c = line; *c;) {
        if (!is_name_character(*c)) {
            if (*c == '\\' && c[1] && quote != '\'')
                c++;
            else if (*c == quote)
                quote = '\0';
            else if (!quote && (*c == '\'' || *c == '"'))
                quote = *c;
            c++;
            continue;
        }
        const char *after = c;
        while (is_name_character(*after))
            after++;
        const struct span secret = secret_at(c, after, quote, quote && c[-1] == quote);
        c = after;
        if (secret.end > secret.start) {
            text_add_part(&masked, copied, (size_t)(secret.start - copied));
            text_add(&masked, "***");
            c = copied = secret.end;
        }
    }
    text_add(&masked, copied);
    return text_finish(&masked);
}

/* Hiding a secret can take a quote with it, so that the rest is read otherwise. Yet a line that is stored, exported
 * and imported again must keep its name. */
const char *mask_secrets(const char *line)
{
    if (!line)
        return NULL;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        const char *masked = mask_once(line);
        if (text_equal(masked, line))
            return masked;
        line = masked;
    }
    return intern("***");
}
