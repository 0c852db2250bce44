#include "workloads/c_project.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/intern.h"
#include "base/text.h"

enum { FUNCTIONS = 4, STATEMENTS = 7 };

/* No system header, since those differ. All arithmetic is unsigned, so every compiler must give one answer. */
static const char header[] =
    "struct state { unsigned a, b, cells[64]; };\n"
    "static inline unsigned turn(unsigned x, unsigned n) { return x << (n & 31) | x >> (-n & 31); }\n"
    "static inline unsigned *cell(struct state *s, unsigned i) { return &s->cells[i & 63]; }\n"
    "static inline unsigned mix(unsigned x, unsigned y) { x ^= y; x *= 2654435761u; return x ^ x >> 15; }\n";

/* A # stands for a random number. Loops, branches and a switch give the optimiser what real code gives it. */
static const char *const statements[] = {
    "for (unsigned i = 0; i < (x & 15) + 3; i++) *cell(s, i + #) += mix(s->a, i * #);",
    "if (x % # > s->b % #) s->a = turn(s->a + #, x); else s->b ^= mix(x, #);",
    "switch (mix(x, #) % 5) { case 0: x += s->a / #; break; case 1: x ^= *cell(s, #); break;\n"
    "    case 2: s->b -= turn(x, #); break; case 3: *cell(s, x) = s->b * #; break; default: x = ~x; }",
    "for (unsigned n = x | 1; n; n >>= 3) { if (n & 4) s->a += *cell(s, n + #); else x = mix(x, n + #); }",
    "{ unsigned best = #; for (unsigned i = 0; i < 64; i++) if ((s->cells[i] ^ x) < best) best = s->cells[i]; x += "
    "best; }",
    "x = mix(turn(x, s->a), *cell(s, s->b + #)) + s->a % #;",
};

static void add_statement(struct text *source, uint64_t *random)
{
    text_add(source, "    ");
    for (const char *c = statements[random_next(random) % LENGTH(statements)]; *c; c++) {
        if (*c == '#')
            text_printf(source, "%uu", (unsigned)(3 + random_next(random) % 65000));
        else
            text_add_part(source, c, 1);
    }
    text_add(source, "\n");
}

static void add_unit(struct text *source, unsigned unit)
{
    uint64_t random = unit;
    text_add(source, "#include \"project.h\"\n");
    for (unsigned function = 0; function < FUNCTIONS; function++) {
        text_printf(source, "\nunsigned step_%u_%u(struct state *s, unsigned x)\n{\n", unit, function);
        for (unsigned i = 0; i < STATEMENTS; i++)
            add_statement(source, &random);
        text_add(source, "    return mix(x, s->a + s->b);\n}\n");
    }
    text_printf(source, "\nunsigned unit_%u(struct state *s, unsigned x)\n{\n", unit);
    for (unsigned function = 0; function < FUNCTIONS; function++)
        text_printf(source, "    x = step_%u_%u(s, x);\n", unit, function);
    text_add(source, "    return x;\n}\n");
}

static void add_main(struct text *source)
{
    text_add(source, "#include \"project.h\"\n\nint printf(const char *, ...);\n");
    for (unsigned unit = 0; unit < C_PROJECT_UNITS; unit++)
        text_printf(source, "unsigned unit_%u(struct state *, unsigned);\n", unit);
    text_add(source, "\nint main(void)\n{\n    struct state s = {0};\n    unsigned x = 1;\n");
    for (unsigned unit = 0; unit < C_PROJECT_UNITS; unit++)
        text_printf(source, "    x = unit_%u(&s, x);\n", unit);
    text_add(source, "    printf(\"%u\\n\", x);\n    return 0;\n}\n");
}

static void add_makefile(struct text *source)
{
    text_add(source, "objects = main.o");
    for (unsigned unit = 0; unit < C_PROJECT_UNITS; unit++)
        text_printf(source, " unit%u.o", unit);
    text_add(source, "\n\nprogram: $(objects)\n\tcc -o program $(objects)\n\n"
                     ".SUFFIXES:\n.SUFFIXES: .c .o\n.c.o:\n\tcc -std=c99 -O2 -c $<\n\n"
                     "clean:\n\trm -f program $(objects)\n");
}

/* Empties the text. */
static bool write_file(const struct scratch *folder, const char *name, struct text *source, struct error *error)
{
    const int fd = scratch_open(folder, name, O_WRONLY | O_CREAT | O_EXCL);
    const bool written = (fd >= 0 && file_write_all(fd, source->bytes, source->length)) ||
                         FAIL(error, "cannot write %s/%s: %m", folder->path, name);
    if (fd >= 0)
        close(fd);
    text_free(source);
    return written;
}

bool c_project_write(const struct scratch *folder, struct error *error)
{
    struct text source = {0};
    for (unsigned unit = 0; unit < C_PROJECT_UNITS; unit++) {
        add_unit(&source, unit);
        if (!write_file(folder, intern_printf("unit%u.c", unit), &source, error))
            return false;
    }
    text_add(&source, header);
    if (!write_file(folder, "project.h", &source, error))
        return false;
    add_main(&source);
    if (!write_file(folder, "main.c", &source, error))
        return false;
    add_makefile(&source);
    return write_file(folder, "Makefile", &source, error);
}
