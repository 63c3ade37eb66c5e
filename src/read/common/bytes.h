/* Bytes that belong to someone else, such as a part of a file, and tests on strings. */
#ifndef OC_COMMON_BYTES_H
#define OC_COMMON_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct oc_bytes_view {
  const uint8_t *data;
  size_t size;
} oc_bytes_view;

/* The bytes without their first `count`. */
static inline oc_bytes_view oc_after(oc_bytes_view bytes, size_t count) {
  return (oc_bytes_view){bytes.data + count, bytes.size - count};
}

static inline bool oc_starts_with(oc_bytes_view bytes, const char *prefix) {
  size_t length = strlen(prefix);
  return bytes.size >= length && memcmp(bytes.data, prefix, length) == 0;
}

static inline bool oc_is_text(oc_bytes_view bytes, const char *text) {
  return bytes.size == strlen(text) && oc_starts_with(bytes, text);
}

/* The first `count` bytes, or all of them if there are fewer. */
static inline oc_bytes_view oc_first(oc_bytes_view bytes, uint64_t count) {
  if (bytes.size > count) bytes.size = (size_t)count;
  return bytes;
}

static inline bool oc_has_prefix(const char *string, const char *prefix) {
  return strncmp(string, prefix, strlen(prefix)) == 0;
}

/* The string without its prefix; NULL if it does not start with that. */
static inline const char *oc_after_prefix(const char *string, const char *prefix) {
  return oc_has_prefix(string, prefix) ? string + strlen(prefix) : NULL;
}

/* For a string that a file may leave out. */
static inline const char *oc_or_empty(const char *string) { return string ? string : ""; }

#endif
