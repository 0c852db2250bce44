#include "workloads/first_line.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/intern.h"

static pid_t start(const char *const *argv, int output_fd)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    const int cause = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause ? -1 : child;
}

const char *first_line_of(const char *const *argv)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    const pid_t child = start(argv, ends[1]);
    close(ends[1]);
    char kept[256] = "", dropped[256];
    size_t length = 0;
    for (ssize_t got = 1; got > 0 && length<sizeof kept - 1; length += got> 0 ? (size_t)got : 0)
        got = TEMP_FAILURE_RETRY(read(ends[0], kept + length, sizeof kept - 1 - length));
    while (TEMP_FAILURE_RETRY(read(ends[0], dropped, sizeof dropped)) > 0)
        continue;
    close(ends[0]);
    int status = -1;
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return status == 0 ? intern_part(kept, strcspn(kept, "\n")) : NULL;
}
