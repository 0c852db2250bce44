/* A cipher as `openssl speed -evp` times it. */
#include <openssl/err.h>
#include <stdlib.h>

#include "workloads/crypto.h"
#include "workloads/list.h"
#include "workloads/speed.h"

enum { NONCE_BYTES = 12, TAG_BYTES = 16 };

struct ciphering {
    struct block block;
    EVP_CIPHER *cipher;
    EVP_CIPHER_CTX *context;
    int mode;
    int output_length;
    uint8_t key[EVP_MAX_KEY_LENGTH], iv[EVP_MAX_IV_LENGTH], tag[TAG_BYTES];
};

/* For these modes openssl times a whole message, from the key to the tag. */
static bool takes_messages(int mode)
{
    return mode == EVP_CIPH_GCM_MODE || mode == EVP_CIPH_CCM_MODE || mode == EVP_CIPH_OCB_MODE ||
           mode == EVP_CIPH_SIV_MODE;
}

static bool reset(struct ciphering *ciphering, bool encrypting)
{
    EVP_CIPHER_CTX *context = ciphering->context;
    return EVP_CIPHER_CTX_reset(context) &&
           EVP_CipherInit_ex(context, ciphering->cipher, NULL, NULL, NULL, encrypting) &&
           EVP_CIPHER_CTX_set_padding(context, 0) &&
           (takes_messages(ciphering->mode) ||
            EVP_CipherInit_ex(context, NULL, NULL, ciphering->key, ciphering->iv, encrypting));
}

/* In place. Decrypting takes the tag that the message must have. */
static bool whole_message(struct ciphering *ciphering, uint8_t *tag)
{
    EVP_CIPHER_CTX *context = ciphering->context;
    uint8_t *bytes = ciphering->block.bytes;
    const int mode = ciphering->mode, size = (int)ciphering->block.size;
    const bool sized_tag = mode == EVP_CIPH_CCM_MODE || mode == EVP_CIPH_OCB_MODE;
    int length = 0;
    return (mode == EVP_CIPH_SIV_MODE ||
            EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_IVLEN, NONCE_BYTES, NULL) > 0) &&
           (!sized_tag || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, TAG_BYTES, NULL) > 0) &&
           EVP_CipherInit_ex(context, NULL, NULL, ciphering->key, ciphering->iv, -1) &&
           (!tag || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, TAG_BYTES, tag) > 0) &&
           (mode != EVP_CIPH_CCM_MODE || EVP_CipherUpdate(context, NULL, &length, NULL, size)) &&
           EVP_CipherUpdate(context, bytes, &ciphering->output_length, bytes, size) &&
           EVP_CipherFinal_ex(context, bytes + ciphering->output_length, &length);
}

static bool update(struct ciphering *ciphering)
{
    uint8_t *bytes = ciphering->block.bytes;
    return EVP_EncryptUpdate(ciphering->context, bytes, &ciphering->output_length, bytes, (int)ciphering->block.size);
}

/* Some ciphers take only so much under one IV. */
static bool update_afresh(struct ciphering *ciphering)
{
    ERR_clear_error();
    return EVP_CipherInit_ex(ciphering->context, NULL, NULL, NULL, ciphering->iv, -1) && update(ciphering);
}

static bool pass(void *state, struct tally *tally, struct error *error)
{
    struct ciphering *ciphering = state;
    const uint64_t calls = ciphering->block.calls_per_pass;
    tally->bytes += calls * ciphering->block.size;
    if (takes_messages(ciphering->mode)) {
        for (uint64_t i = 0; i < calls; i++)
            if (!whole_message(ciphering, NULL))
                return crypto_failed(error);
        return true;
    }
    for (uint64_t i = 0; i < calls; i++)
        if (!update(ciphering) && !update_afresh(ciphering))
            return crypto_failed(error);
    return true;
}

static bool begin(void *state, struct error *error) { return reset(state, true) || crypto_failed(error); }

static bool open_cipher(struct ciphering *ciphering, const struct job *job, struct error *error)
{
    ciphering->cipher = crypto_fetch_cipher(job->kernel, error);
    if (!ciphering->cipher)
        return false;
    const int unit = EVP_CIPHER_get_block_size(ciphering->cipher);
    if (unit > 1 && job->size % (uint64_t)unit)
        return FAIL(error, "%s takes whole blocks of %d bytes", job->kernel, unit);
    ciphering->block = block_new(job);
    ciphering->context = alloc_checked(EVP_CIPHER_CTX_new());
    ciphering->mode = EVP_CIPHER_get_mode(ciphering->cipher);
    /* XTS refuses a key whose halves are equal. */
    for (size_t i = 0; i < sizeof ciphering->key; i++)
        ciphering->key[i] = (uint8_t)(i * 37 + 1);
    return begin(ciphering, error) && pass(ciphering, &(struct tally){0}, error);
}

static bool setup(void *state, struct job *job, struct error *error)
{
    struct ciphering *ciphering = state;
    if (!open_cipher(ciphering, job, error))
        return false;
    crypto_add_version(job);
    if (takes_messages(ciphering->mode))
        traits_add_text(&job->params, "iteration", "message");
    return true;
}

static bool encrypt_once(struct ciphering *ciphering)
{
    if (!takes_messages(ciphering->mode))
        return update(ciphering);
    return whole_message(ciphering, NULL) &&
           EVP_CIPHER_CTX_ctrl(ciphering->context, EVP_CTRL_AEAD_GET_TAG, TAG_BYTES, ciphering->tag) > 0;
}

static bool decrypt_once(struct ciphering *ciphering)
{
    uint8_t *bytes = ciphering->block.bytes;
    if (takes_messages(ciphering->mode))
        return whole_message(ciphering, ciphering->tag);
    return EVP_DecryptUpdate(ciphering->context, bytes, &ciphering->output_length, bytes, ciphering->output_length);
}

static bool check(void *state, struct error *error)
{
    struct ciphering *ciphering = state;
    const struct block *block = &ciphering->block;
    block_fill(block);
    if (!reset(ciphering, true) || !encrypt_once(ciphering))
        return crypto_failed(error);
    /* A few bytes may stay as they are by chance. */
    const bool changed = block->size < 8 || !block_is_filled(block);
    return answer_is_right(changed && reset(ciphering, false) && decrypt_once(ciphering) && block_is_filled(block),
                           "a block to change, and to decrypt to what it was", error);
}

static void teardown(void *state)
{
    struct ciphering *ciphering = state;
    EVP_CIPHER_CTX_free(ciphering->context);
    EVP_CIPHER_free(ciphering->cipher);
    free(ciphering->block.bytes);
}

static bool is_available(const struct job *job, struct error *error)
{
    struct ciphering trial = {0};
    const bool available = open_cipher(&trial, job, error);
    teardown(&trial);
    return available;
}

/* As openssl heads its row: aes128 is aes-128-cbc. */
static const char *kernel_named(const char *typed)
{
    struct error absent;
    EVP_CIPHER *cipher = crypto_fetch_cipher(typed, &absent);
    const EVP_CIPHER *known = cipher ? cipher : EVP_get_cipherbyname(typed);
    const char *name =
        known && EVP_CIPHER_get_key_length(known) ? crypto_kernel_name(EVP_CIPHER_get0_name(known)) : NULL;
    EVP_CIPHER_free(cipher);
    return name;
}

static void add_kernel_names(struct strings *names) { crypto_add_names(OBJ_NAME_TYPE_CIPHER_METH, names); }

const struct workload workload_speed_cipher = {
    .name = "speed",
    .summary = "encrypt a block in place",
    .kernels = (const char *const[]){"aes-128-cbc", "chacha20", NULL},
    .kernel_named = kernel_named,
    .add_kernel_names = add_kernel_names,
    .sizes = &speed_sizes,
    .brief = {.seconds = 0.5},
    .full = {.seconds = 3},
    .rate_by_user_time = true,
    .is_available = is_available,
    .state_size = sizeof(struct ciphering),
    .setup = setup,
    .begin = begin,
    .pass = pass,
    .check = check,
    .teardown = teardown,
};
