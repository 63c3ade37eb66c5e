/* The tensors and attributes of an op record. */
#ifndef OC_RECORD_VALUES_H
#define OC_RECORD_VALUES_H

#include "read/common/attrs.h"
#include "read/common/jansson_values.h"

typedef struct oc_record {
  oc_pool *pool;
  oc_arena *arena; /* reset for each record */
  size_t line;
  const char *part; /* the key that is being read, for messages */
  int depth;
} oc_record;

_Noreturn void oc_record_fail(const oc_record *record, const char *expected, const json_t *got);

/* A list that is missing is empty, and a null in it is an absent tensor. */
const oc_tensor **oc_record_tensors(size_t *count, oc_record *record, const json_t *list);

/* NULL for a null or missing value. */
const oc_attr *oc_record_attr(oc_record *record, const json_t *value);
/* Adds the members of an object that are not null. */
void oc_record_fields(oc_fields *fields, oc_record *record, const json_t *object);

#endif
