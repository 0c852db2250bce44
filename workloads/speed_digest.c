/* A digest as `openssl speed -evp` times it. */
#include <stdlib.h>
#include <string.h>

#include "workloads/crypto.h"
#include "workloads/list.h"
#include "workloads/speed.h"

struct hashing {
    struct block block;
    EVP_MD *algorithm;
    uint8_t digest[EVP_MAX_MD_SIZE];
};

static bool pass(void *state, struct tally *tally, struct error *error)
{
    struct hashing *hashing = state;
    const struct block *block = &hashing->block;
    tally->bytes += block->calls_per_pass * block->size;
    for (uint64_t i = 0; i < block->calls_per_pass; i++)
        if (!EVP_Digest(block->bytes, block->size, hashing->digest, NULL, hashing->algorithm, NULL))
            return crypto_failed(error);
    return true;
}

static bool open_digest(struct hashing *hashing, const struct job *job, struct error *error)
{
    hashing->block = block_new(job);
    hashing->algorithm = crypto_fetch_digest(job->kernel, error);
    return hashing->algorithm && pass(hashing, &(struct tally){0}, error);
}

static bool setup(void *state, struct job *job, struct error *error)
{
    crypto_add_version(job);
    return open_digest(state, job, error);
}

/* Any digest can be named, so there is no known answer: but hashing in two parts takes another path to it. */
static bool check(void *state, struct error *error)
{
    struct hashing *hashing = state;
    const struct block *block = &hashing->block;
    uint8_t digest[EVP_MAX_MD_SIZE];
    unsigned length = 0;
    EVP_MD_CTX *context = alloc_checked(EVP_MD_CTX_new());
    const bool hashed =
        EVP_DigestInit_ex(context, hashing->algorithm, NULL) && EVP_DigestUpdate(context, block->bytes, 1) &&
        EVP_DigestUpdate(context, block->bytes + 1, block->size - 1) && EVP_DigestFinal_ex(context, digest, &length);
    EVP_MD_CTX_free(context);
    if (!hashed)
        return crypto_failed(error);
    return answer_is_right(length && memcmp(digest, hashing->digest, length) == 0,
                           "the same digest of a block in two parts", error);
}

static void teardown(void *state)
{
    struct hashing *hashing = state;
    EVP_MD_free(hashing->algorithm);
    free(hashing->block.bytes);
}

static bool is_available(const struct job *job, struct error *error)
{
    struct hashing trial = {0};
    const bool available = open_digest(&trial, job, error);
    teardown(&trial);
    return available;
}

/* By the name that people give to openssl: SHA2-256 is sha256. */
static const char *kernel_named(const char *typed)
{
    struct error absent;
    EVP_MD *algorithm = crypto_fetch_digest(typed, &absent);
    const EVP_MD *known = algorithm ? algorithm : EVP_get_digestbyname(typed);
    const char *name = NULL;
    if (known && !text_equal(typed, "null")) {
        const int type = EVP_MD_get_type(known);
        name = crypto_kernel_name(type == NID_undef ? typed : OBJ_nid2sn(type));
    }
    EVP_MD_free(algorithm);
    return name;
}

static void add_kernel_names(struct strings *names) { crypto_add_names(OBJ_NAME_TYPE_MD_METH, names); }

const struct workload workload_speed_digest = {
    .name = "speed",
    .summary = "hash a block",
    .kernels = (const char *const[]){NULL},
    .kernel_named = kernel_named,
    .add_kernel_names = add_kernel_names,
    .sizes = &speed_sizes,
    .brief = {.seconds = 0.5},
    .full = {.seconds = 3},
    .rate_by_user_time = true,
    .is_available = is_available,
    .state_size = sizeof(struct hashing),
    .setup = setup,
    .pass = pass,
    .check = check,
    .teardown = teardown,
};
