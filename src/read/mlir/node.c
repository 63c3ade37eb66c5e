#include "read/mlir/node.h"

#include "graph/scope.h"
#include "read/mlir/attr.h"
#include "read/mlir/dialect.h"
#include "read/mlir/jax.h"
#include "read/mlir/location.h"
#include "read/mlir/parts.h"

#include <string.h>

const oc_op_type *oc_mlir_op_type(const oc_mlir *in, const oc_mlir_op *op) {
  const char *dot = strchr(op->name, '.');
  if (!dot) return oc_op_type_intern(in->program, OPCOST_MLIR, "", op->name, 0);
  const char *prefix = oc_copy_text(in->scratch, op->name, (size_t)(dot - op->name));
  opcost_dialect dialect = oc_dialect_of_mlir_prefix(prefix);
  if (op->form->same_as) return oc_op_type_intern(in->program, dialect, "", op->form->same_as, 0);
  const char *own_prefix = oc_dialect_about(dialect)->mlir_prefix;
  bool is_own_domain = own_prefix && strcmp(prefix, own_prefix) == 0;
  return oc_op_type_intern(in->program, dialect, is_own_domain ? "" : prefix, dot + 1, 0);
}

static const char *scope_in_name(const oc_mlir *in, const oc_node *node, const char *name) {
  if (strlen(name) > OC_MAX_NAME) return NULL;
  const char *path = oc_scope_of_name(oc_mlir_pool(in), name);
  if (!path || node->type->dialect == OPCOST_TENSORFLOW) return path;
  return oc_jax_scope(in, path);
}

/* Many ops share the alias of one location. */
static const char *scope_of(const oc_mlir *in, const oc_node *node, const oc_mlir_op *op) {
  const char *name = oc_mlir_location_name(in, op->location);
  if (!name) return NULL;
  bool added = false;
  oc_entry *entry = oc_map_put(in->scopes, (const void *)&name, sizeof name, &added);
  if (added) entry->constant = scope_in_name(in, node, name);
  return entry->constant;
}

/* The attribute is left with the function's name, so that the body is not the node's twice. */
static const oc_graph *take_callee(const oc_mlir *in, oc_fields *fields) {
  oc_field *field = oc_mlir_find_field(fields, "callee");
  if (!field || field->value->kind != OC_ATTR_GRAPH) return NULL;
  const oc_graph *callee = field->value->graph;
  field->value = oc_attr_string(oc_mlir_pool(in), callee->name);
  return callee;
}

static void find_op_key(oc_node_extra *extra, const oc_fields *fields) {
  for (size_t i = 0; i < fields->count && !extra->keyed; i++) {
    extra->keyed = oc_is_op_key(fields->items[i]);
    if (extra->keyed) extra->op_key = fields->items[i].value->integer;
  }
}

void oc_mlir_describe_node(const oc_mlir *in, oc_node *node, const oc_mlir_op *op,
                           oc_fields *fields) {
  oc_mlir_read_attrs(in, op, fields);
  if (op->dialect->complete_attrs) op->dialect->complete_attrs(in, op, node, fields);

  oc_node_extra extra = {0};
  if (op->form->calls) extra.callee = take_callee(in, fields);
  find_op_key(&extra, fields);
  if (!oc_extra_is_blank(&extra))
    node->extra = oc_copy(&in->program->arena, &extra, 1, sizeof extra);

  node->attrs = oc_table_or_null(oc_mlir_pool(in), fields);
  node->scope = scope_of(in, node, op);
  const char *device = oc_attr_text(node->attrs, "device");
  if (device && *device) node->device = oc_intern_string(oc_mlir_pool(in), device);
}
