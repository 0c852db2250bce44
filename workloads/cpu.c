/* sysbench's cpu test: an event finds the primes below a limit by trial division. */
#include <math.h>
#include <stdatomic.h>

#include "workloads/list.h"

enum { PRIME_LIMIT = 20000, ODD_PRIMES = 2261 };

struct sieving {
    uint64_t limit; /* not a constant, or the compiler could narrow the arithmetic */
    atomic_bool miscounted;
};

/* Even without knowing the operands, clang divides in 32 bits whenever they fit, which is much faster on older CPUs. */
static uint64_t wide_remainder(uint64_t dividend, uint64_t divisor)
{
#ifdef __x86_64__
    uint64_t remainder = 0;
    __asm__("divq %2" : "+a"(dividend), "+&d"(remainder) : "r"(divisor) : "cc");
    return remainder;
#else
    /* A divisor that the compiler knows would become a multiplication. */
    __asm__("" : "+r"(divisor));
    return dividend % divisor;
#endif
}

/* sysbench as compiled tests the divisor 2 by the lowest bit, after taking the root. */
static uint64_t count_odd_primes(uint64_t limit)
{
    uint64_t primes = 0;
    for (uint64_t candidate = 3; candidate < limit; candidate++) {
        const double root = sqrt((double)(int64_t)candidate);
        if (root >= 2 && candidate % 2 == 0)
            continue;
        uint64_t divisor = 3;
        while ((double)(int64_t)divisor <= root && wide_remainder(candidate, divisor))
            divisor++;
        primes += (double)(int64_t)divisor > root;
    }
    return primes;
}

static bool setup(void *state, struct job *job, struct error *error)
{
    (void)error;
    ((struct sieving *)state)->limit = PRIME_LIMIT;
    traits_add_number(&job->params, "prime_limit", PRIME_LIMIT);
    return true;
}

static bool pass(void *state, struct tally *tally, struct error *error)
{
    (void)error;
    struct sieving *sieving = state;
    if (count_odd_primes(sieving->limit) != ODD_PRIMES)
        sieving->miscounted = true;
    tally->ops++;
    return true;
}

static bool check(void *state, struct error *error)
{
    return answer_is_right(!((struct sieving *)state)->miscounted, "2261 primes in every event", error);
}

static const struct sizes threads = {
    .meaning = "the number of threads",
    .defaults = {1, 4},
    .least = 1,
    .most = 1024,
    .are_threads = true,
};

const struct workload workload_cpu = {
    .name = "cpu",
    .summary = "find the primes below 20000, in that many threads",
    .sizes = &threads,
    .brief = {.seconds = 2},
    .full = {.rounds = 10000},
    .times_each_pass = true,
    .state_size = sizeof(struct sieving),
    .setup = setup,
    .pass = pass,
    .check = check,
};
