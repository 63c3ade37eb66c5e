#include "graph/move_node.h"

#include <string.h>

#include "graph/graph_copy.h"

static const char *const *move_texts(oc_pool *pool, const char *const *texts, int count) {
  if (!texts || count < 0) return NULL;
  const char **moved = OC_NEW(pool->arena, const char *, (size_t)count);
  for (int i = 0; i < count; i++) moved[i] = oc_intern_or_null(pool, texts[i]);
  return moved;
}

static const oc_attr *move_attr(oc_pool *pool, oc_arena *scratch, const oc_attr *attr) {
  oc_attr copy = *attr;
  if (attr->kind == OC_ATTR_TENSOR) {
    copy.tensor = oc_tensor_copy(pool, scratch, attr->tensor);
  } else if (attr->kind == OC_ATTR_LIST) {
    const oc_attr **items = OC_NEW(scratch, const oc_attr *, attr->count);
    for (size_t i = 0; i < attr->count; i++) items[i] = move_attr(pool, scratch, attr->items[i]);
    copy.items = items;
  } else if (attr->kind == OC_ATTR_TABLE) {
    oc_field *fields = OC_NEW(scratch, oc_field, attr->count);
    for (size_t i = 0; i < attr->count; i++) {
      fields[i].name = oc_intern_or_null(pool, attr->fields[i].name);
      fields[i].value = move_attr(pool, scratch, attr->fields[i].value);
    }
    copy.fields = fields;
  }
  return oc_attr_intern(pool, &copy);
}

static oc_declared move_declared(oc_pool *pool, oc_arena *scratch, oc_declared declared) {
  if (!declared.tensor) return (oc_declared){0};
  const oc_tensor *tensor = declared.tensor;
  return (oc_declared){oc_tensor_copy(pool, scratch, tensor),
                       move_texts(pool, declared.dim_names, tensor->rank),
                       move_texts(pool, declared.stride_names, tensor->stride_count)};
}

void oc_move_node(oc_program *into, oc_arena *scratch, oc_node *node) {
  oc_pool *pool = &into->pool;
  node->name = oc_program_name(into, node->name, strlen(node->name));
  node->type = oc_adopt_type(into, node->type);
  node->output_names = move_texts(pool, node->output_names, node->output_count);
  node->scope = oc_intern_or_null(pool, node->scope);
  node->device = oc_intern_or_null(pool, node->device);
  if (node->attrs) node->attrs = move_attr(pool, scratch, node->attrs);
  if (node->extra) node->extra = oc_copy(&into->arena, node->extra, 1, sizeof *node->extra);
  oc_declared *declared = OC_NEW(&into->arena, oc_declared, node->output_count);
  for (uint32_t port = 0; node->declared && port < node->output_count; port++)
    declared[port] = move_declared(pool, scratch, node->declared[port]);
  node->declared = declared;
}
