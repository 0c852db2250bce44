#include "base/append.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

bool append_begin(struct appending *file, const char *path, mode_t mode, struct error *error)
{
    *file = (struct appending){.path = path, .fd = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, mode)};
    if (file->fd < 0)
        return FAIL(error, "cannot write %s: %m", path);
    /* A file system without locks still appends each single write whole. */
    TEMP_FAILURE_RETRY(flock(file->fd, LOCK_EX));
    struct stat status;
    if (fstat(file->fd, &status) != 0)
        return append_end(file, false, error);
    file->regular = S_ISREG(status.st_mode);
    file->size = file->regular ? status.st_size : 0;
    return true;
}

bool append_fresh_line(const struct appending *file)
{
    char last = '\n';
    if (file->size > 0 && pread(file->fd, &last, 1, file->size - 1) < 0)
        return false;
    return last == '\n' || file_write_all(file->fd, "\n", 1);
}

bool append_end(struct appending *file, bool written, struct error *error)
{
    if (!written) {
        error_set(error, "cannot write %s: %m", file->path);
        if (file->regular && ftruncate(file->fd, file->size) != 0)
            error_set_hint(error, "its last line may be torn");
    }
    const bool closed = close(file->fd) == 0;
    file->fd = -1;
    return written && (closed || FAIL(error, "cannot write %s: %m", file->path));
}
