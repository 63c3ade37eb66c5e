/* A whole JSON document as a compact tree in an arena. An export has megabytes of it, for which
 * Jansson takes several times the memory and the time. */
#ifndef OC_PYTORCH_JSON_H
#define OC_PYTORCH_JSON_H

#include "base/arena.h"

typedef enum oc_json_kind {
  OC_JSON_NULL,
  OC_JSON_BOOLEAN,
  OC_JSON_INTEGER,
  OC_JSON_REAL,
  OC_JSON_STRING,
  OC_JSON_ARRAY,
  OC_JSON_OBJECT,
} oc_json_kind;

typedef struct oc_json {
  const char *key; /* "" unless it is a member of an object */
  oc_json_kind kind;
  uint32_t count; /* the items of an array or an object, and 0 for any other kind */
  union {
    int64_t integer; /* also a boolean */
    double real;
    const char *string;
    const struct oc_json *items;
  };
} oc_json;

/* The tree's strings lie in `text`, which is overwritten. */
const oc_json *oc_json_parse(oc_arena *arena, char *text, size_t size);

/* NULL unless `object` is an object with such a member of that kind. It may be NULL itself. */
const oc_json *oc_json_find(const oc_json *object, const char *key, oc_json_kind kind);

/* The same, but it fails in place of returning NULL. */
const oc_json *oc_json_get(oc_guard *guard, const oc_json *object, const char *key,
                           oc_json_kind kind);

/* The one member of an object that stands for a union, such as {"as_int": 3}. */
const oc_json *oc_json_variant(oc_guard *guard, const oc_json *object);

#endif
