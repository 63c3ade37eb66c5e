#include "read/mlir/node.h"

#include "read/mlir/attr.h"

#include <string.h>

typedef enum derivation { RESULT_DTYPE, RESULT_COUNT, HELD_DTYPE, HELD_SHAPE } derivation;

/* Attributes that a GraphDef states, and that MLIR leaves to the op's types. */
static const struct {
  const char *op, *attr;
  derivation from;
} derived[] = {
    {"tf.Const", "dtype", RESULT_DTYPE},
    {"tf.Placeholder", "dtype", RESULT_DTYPE},
    {"tf.Cast", "DstT", RESULT_DTYPE},
    {"tf.Shape", "out_type", RESULT_DTYPE},
    {"tf.ShapeN", "out_type", RESULT_DTYPE},
    {"tf.Size", "out_type", RESULT_DTYPE},
    {"tf.Split", "num_split", RESULT_COUNT},
    {"tf.SplitV", "num_split", RESULT_COUNT},
    {"tf.Unpack", "num", RESULT_COUNT},
    {"tf.DynamicPartition", "num_partitions", RESULT_COUNT},
    {"tf.VarHandleOp", "dtype", HELD_DTYPE},
    {"tf.VarHandleOp", "shape", HELD_SHAPE},
};

static const oc_attr *derive(oc_pool *pool, const oc_node *node, derivation from) {
  if (from == RESULT_COUNT) return oc_integer_attr(pool, node->output_count);
  const oc_tensor *tensor = node->output_count ? node->declared[0].tensor : oc_tensor_unknown(pool);
  if (from != RESULT_DTYPE) tensor = tensor->held_count ? tensor->held[0] : oc_tensor_unknown(pool);
  if (from != HELD_SHAPE) return oc_attr_string(pool, oc_dtype_about(tensor->dtype)->name);
  tensor = oc_tensor_intern(pool, &(oc_tensor){.rank = tensor->rank, .dims = tensor->dims});
  return oc_tensor_attr(pool, tensor);
}

static void add_derived(const oc_mlir *in, oc_node *node, const oc_mlir_op *op, oc_fields *fields) {
  oc_pool *pool = &in->program->pool;
  for (size_t i = 0; i < OC_COUNT(derived); i++) {
    if (strcmp(op->name, derived[i].op) != 0 || oc_attr_find(node->attrs, derived[i].attr))
      continue;
    oc_add_field(pool, in->scratch, fields, derived[i].attr, derive(pool, node, derived[i].from));
    node->attrs = oc_attr_table(pool, fields->items, fields->count);
  }
}

static const oc_graph *callee_of(const oc_mlir *in, const oc_node *node, const oc_mlir_op *op) {
  if (strcmp(op->name, "func.call") != 0) return NULL;
  const oc_attr *attr = oc_attr_find(node->attrs, "callee");
  if (attr) return attr->kind == OC_ATTR_GRAPH ? attr->graph : NULL;
  const oc_entry *entry =
      op->symbol ? oc_map_find(&in->functions, op->symbol, strlen(op->symbol)) : NULL;
  return entry ? entry->pointer : NULL;
}

void oc_mlir_describe_node(const oc_mlir *in, oc_node *node, const oc_mlir_op *op,
                           oc_fields *fields) {
  node->attrs = oc_mlir_op_attrs(in, op, fields);
  add_derived(in, node, op, fields);
  const char *device = oc_attr_text(node->attrs, "device");
  if (device && *device) node->device = oc_intern_string(&in->program->pool, device);
  oc_node_extra extra = {.callee = callee_of(in, node, op)};
  for (size_t i = 0; i < fields->count && !extra.keyed; i++) {
    extra.keyed = oc_is_op_key(fields->items[i]);
    if (extra.keyed) extra.op_key = fields->items[i].value->integer;
  }
  if (extra.keyed || extra.callee)
    node->extra = oc_copy(&in->program->arena, &extra, 1, sizeof extra);
}
