#pragma once

#include "base/text.h"

/* Up to three of `names` that `typed` may be a misspelling or a part of, as "a, b, c"; NULL if none is near. */
const char *nearest_names(const char *typed, const struct strings *names);
