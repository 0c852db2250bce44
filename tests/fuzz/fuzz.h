/* What the libFuzzer targets share. scripts/fuzz builds and runs them. */
#pragma once

#include "record/record.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length); // NOLINT(readability-identifier-naming)

/* Aborts unless the record, once saved, would be read again. */
void fuzz_check_reads_back(const struct record *record);
