/* Masking a command line, which must be done after one pass. */
#include "record/secrets.h"

#include <stdlib.h>

#include "base/intern.h"
#include "base/text.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const char *masked = mask_secrets(intern_part((const char *)bytes, length));
    if (!text_equal(masked, mask_secrets(masked)))
        abort();
    intern_forget_all();
    return 0;
}
