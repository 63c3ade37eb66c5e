/* Text as users save it. */
#ifndef OC_ENCODING_H
#define OC_ENCODING_H

#include "base/arena.h"
#include "read/common/bytes.h"

/* Drops a byte order mark and turns UTF-16 into UTF-8. Any other bytes come back as they are. */
oc_bytes_view oc_plain_text(oc_arena *arena, oc_bytes_view bytes);

/* Judged by its start: text has no control characters but white space. */
bool oc_looks_like_text(oc_bytes_view bytes);

/* As strtod, whatever the host's locale has for a decimal point. */
double oc_strtod(oc_guard *guard, const char *string, char **end);
/* False unless the whole string is a number. */
bool oc_parse_real(double *out, oc_guard *guard, const char *string);

#endif
