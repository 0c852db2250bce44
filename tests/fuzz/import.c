/* The whole import, with every reader of text and of tables. The seeds decide which of them it dwells on. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"
#include "base/intern.h"
#include "import/import.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const int fd = memfd_create("input", MFD_CLOEXEC);
    if (fd < 0 || !file_write_all(fd, bytes, length) || lseek(fd, 0, SEEK_SET) != 0)
        abort();
    struct imported imported = {0};
    struct error error = {0};
    const struct import_naming naming = {.label = length % 4 ? NULL : "joined"};
    if (import_descriptor(fd, "input.txt", naming, &imported, &error))
        for (size_t i = 0; i < imported.records.count; i++)
            fuzz_check_reads_back(imported.records.items[i]);
    else if (!*error.message)
        abort();
    imported_free(&imported);
    close(fd);
    intern_forget_all();
    return 0;
}
