#pragma once

/* A command line with `***` for the values of secret-looking variables, options and headers, for a URL's
 * password, and for well-known kinds of token. Masking twice changes nothing. Interned; NULL stays NULL. */
const char *mask_secrets(const char *line);
