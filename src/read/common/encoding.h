/* Text as users save it. */
#ifndef OC_ENCODING_H
#define OC_ENCODING_H

#include "base/arena.h"
#include "read/common/bytes.h"

#define OC_NOT_UTF8 "the text is not UTF-8; save the file as UTF-8"

/* Drops a byte order mark and turns UTF-16 into UTF-8. Lines that end in CR alone get LF instead.
 * Any other bytes come back as they are. */
oc_bytes_view oc_plain_text(oc_arena *arena, oc_bytes_view bytes);

bool oc_looks_like_utf16(oc_bytes_view bytes);

/* Fails, naming the line of `text`, unless that part of it is UTF-8. */
void oc_check_utf8(oc_guard *guard, oc_bytes_view text, oc_bytes_view part);

/* Judged by its start: text has no control characters but white space. */
bool oc_looks_like_text(oc_bytes_view bytes);
/* How many bytes come before the first such control character. */
size_t oc_text_length(oc_bytes_view bytes);

/* The number, from 1, of the line on which this start of a text ends. */
size_t oc_line_after(oc_bytes_view text);

/* As strtod, whatever the host's locale has for a decimal point. */
double oc_strtod(oc_guard *guard, const char *string, char **end);
/* False unless the whole string is a number. */
bool oc_parse_real(double *out, oc_guard *guard, const char *string);

#endif
