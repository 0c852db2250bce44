#pragma once

#include <stdio.h>

#include "base/error.h"
#include "record/selection.h"

/* Writes, as text, each later series against the first. Their command lines differ on purpose. A variant with no
 * usable run is named and left out. */
bool compare_variants(const struct selection *variants, FILE *stream, struct error *error);
