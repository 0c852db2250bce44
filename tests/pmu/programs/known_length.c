/* A program of known length, for --estimate: known_length WAY MILLIONS
 * It runs that many million instructions, has twice as many run in some WAY, and then runs four times as many:
 * so a part that is lost or counted twice shows in the sum of seven. One instruction in a hundred is a branch.
 * The tests compile it themselves, since valgrind cannot run a program that was built with a sanitizer. */
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__x86_64__)
#define ADD "add %2, %0"
#define MULTIPLY "imul %2, %0"
#define AGAIN "dec %1\n jnz 1b"
#else
#define ADD "add %0, %0, %2"
#define MULTIPLY "mul %0, %0, %2"
#define AGAIN "subs %1, %1, #1\n b.ne 1b"
#endif

#define CHAIN(instruction, millions)                                                                                   \
    do {                                                                                                               \
        uint64_t value = 1, rounds = (millions)*10000;                                                                 \
        __asm__ volatile("1: .rept 98\n" instruction "\n.endr\n" AGAIN                                                 \
                         : "+&r"(value), "+&r"(rounds)                                                                 \
                         : "r"((uint64_t)getpid() | 1)                                                                 \
                         : "cc");                                                                                      \
    } while (0)

static const char *way;
static uint64_t unit;
static char *again[4]; /* this program, for twice the unit */

static void add(uint64_t millions) { CHAIN(ADD, millions); }

static int is(const char *name) { return strcmp(way, name) == 0; }

static void *in_thread(void *unused)
{
    if (is("threads")) {
        add(unit);
    } else if (fork() == 0) {
        add(unit);
        _exit(0);
    }
    return unused;
}

static void in_two_threads(void)
{
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, in_thread, NULL);
    for (size_t i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

static void in_child(void)
{
    const pid_t child = is("raw-fork") ? (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : fork();
    if (child > 0 && is("killed")) {
        sleep(1);
        kill(child, SIGKILL);
    }
    if (child != 0)
        return;
    if (is("fork-exec"))
        execv(again[0], again);
    if (is("path-search")) {
        setenv("PATH", "/no/such:/nor/this:/usr/bin:/bin", 1);
        execlp("env", "env", again[0], again[1], again[2], NULL);
    }
    if (is("killed"))
        pause();
    add(2 * unit);
    if (is("terminated"))
        raise(SIGTERM);
    _exit(0);
}

static void in_some_way(void)
{
    pid_t child = 0;
    if (is("exec") || is("raw-exec")) {
        add(4 * unit);
        if (is("exec"))
            execv(again[0], again);
        syscall(SYS_execve, again[0], again, environ);
    } else if (is("failed-exec")) {
        execv("/no/such/program", again);
        add(2 * unit);
    } else if (is("vfork")) {
        if (vfork() == 0) { // NOLINT(clang-analyzer-security.insecureAPI.vfork): it is what is tested
            execv(again[0], again);
            _exit(1);
        }
    } else if (is("spawn")) {
        posix_spawn(&child, again[0], NULL, NULL, again, environ);
    } else if (is("threads") || is("threads-fork")) {
        in_two_threads();
    } else {
        in_child();
    }
    while (wait(NULL) > 0)
        continue;
}

static void copy_megabytes(size_t count)
{
    static char from[1 << 16], to[1 << 16];
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    for (size_t i = 0; i < count * 16; i++)
        copy(to, from, sizeof to);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    static char adds[] = "adds", twice[32];
    way = argv[1];
    unit = strtoull(argv[2], NULL, 10);
    snprintf(twice, sizeof twice, "%llu", 2 * (unsigned long long)unit);
    again[0] = argv[0];
    again[1] = adds;
    again[2] = twice;
    /* These three do just that much, and nothing else. */
    if (is("adds")) {
        add(unit);
    } else if (is("multiplies")) {
        CHAIN(MULTIPLY, unit);
    } else if (is("copies")) {
        copy_megabytes(unit);
    } else {
        add(unit);
        in_some_way();
        add(4 * unit);
    }
    return 0;
}
