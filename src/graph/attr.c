#include "graph/attr.h"

#include <stdlib.h>
#include <string.h>

/* The bytes of each item; 0 for the kinds that are one word and no array. */
static size_t item_size(oc_attr_kind kind) {
  switch (kind) {
  case OC_ATTR_TEXT: return 1;
  case OC_ATTR_INTEGERS:
  case OC_ATTR_REALS: return sizeof(int64_t);
  case OC_ATTR_LIST: return sizeof(const oc_attr *);
  case OC_ATTR_TABLE: return sizeof(oc_field);
  default: return 0;
  }
}

/* The key is the kind, then the items or the one word. */
const oc_attr *oc_attr_intern(oc_pool *pool, const oc_attr *draft) {
  size_t item_bytes = item_size(draft->kind);
  const void *content = &draft->integer;
  size_t content_bytes = sizeof draft->integer;
  if (item_bytes) {
    content = draft->text;
    content_bytes = item_bytes * draft->count;
  }
  uint64_t *key = oc_pool_key(pool, 2 + content_bytes / sizeof *key);
  key[0] = draft->kind;
  if (content_bytes) memcpy(key + 1, content, content_bytes);
  size_t size = sizeof *key + content_bytes;
  for (const oc_pool *outer = pool->parent; outer; outer = outer->parent) {
    const oc_entry *found = oc_map_find(&outer->attrs, key, size);
    if (found && found->constant) return found->constant;
  }
  oc_entry *entry = oc_map_put(&pool->attrs, key, size, NULL);
  if (entry->pointer) return entry->pointer;

  oc_attr *attr = oc_copy(pool->arena, draft, 1, sizeof *draft);
  if (item_bytes) attr->text = entry->key + sizeof *key; /* the stored key doubles as the array */
  entry->pointer = attr;
  return attr;
}

const oc_attr *oc_attr_string(oc_pool *pool, const char *string) {
  return oc_attr_intern(pool, &(oc_attr){OC_ATTR_TEXT, strlen(string), .text = string});
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const oc_field *)a)->name, ((const oc_field *)b)->name);
}

const oc_attr *oc_attr_table(oc_pool *pool, oc_field *fields, size_t count) {
  if (count > 1) qsort(fields, count, sizeof *fields, by_name);
  return oc_attr_intern(pool, &(oc_attr){OC_ATTR_TABLE, count, .fields = fields});
}

const oc_attr *oc_attr_find(const oc_attr *table, const char *name) {
  if (!table || !table->count) return NULL;
  const oc_field *field =
      bsearch(&(oc_field){.name = name}, table->fields, table->count, sizeof *field, by_name);
  return field ? field->value : NULL;
}

bool oc_attr_has_graph(const oc_attr *attr) {
  if (!attr) return false;
  for (size_t i = 0; attr->kind == OC_ATTR_LIST && i < attr->count; i++)
    if (oc_attr_has_graph(attr->items[i])) return true;
  for (size_t i = 0; attr->kind == OC_ATTR_TABLE && i < attr->count; i++)
    if (oc_attr_has_graph(attr->fields[i].value)) return true;
  return attr->kind == OC_ATTR_GRAPH;
}
