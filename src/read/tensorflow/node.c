#include "read/tensorflow/node.h"

#include "graph/scope.h"
#include "read/common/attrs.h"
#include "read/common/graphs.h"
#include "read/protobuf/cache.h"
#include "read/tensorflow/attr.h"
#include "read/tensorflow/function.h"
#include "read/tensorflow/references.h"

#include <string.h>

/* Up to this version of GraphDef, a Placeholder wrote an unknown shape as a scalar's. */
enum { LAST_VERSION_WITHOUT_SCALAR_FEEDS = 21 };

typedef struct unlinked {
  uint32_t node, slot;
  const char *reference;
} unlinked;

typedef OC_LIST(unlinked) unlinked_list;

/* The fields of a NodeDef. Its strings last until the next node is read. */
typedef struct node_def {
  const char *name, *op, *device;
  const char **inputs;
  size_t input_count;
  oc_parts attrs;
} node_def;

typedef struct attr_set {
  const oc_attr *table, *output_shapes, *op_key; /* each may be NULL */
} attr_set;

static oc_node_extra *extra_of(oc_program *program, oc_node *node) {
  if (!node->extra) node->extra = OC_NEW(&program->arena, oc_node_extra, 1);
  return (oc_node_extra *)node->extra;
}

static bool link_input(oc_tf_body *body, unlinked input) {
  oc_program *program = body->reader->program;
  oc_node *node = &body->graph->nodes.items[input.node];
  oc_terminal source;
  if (!oc_tf_find(&source, body, input.reference)) return false;
  node->edges[input.slot] = source.edge;
  if (!source.port_name) return true;
  oc_node_extra *extra = extra_of(program, node);
  if (!extra->port_names)
    extra->port_names = OC_NEW(&program->arena, const char *, node->input_count);
  ((const char **)extra->port_names)[input.slot] = source.port_name;
  return true;
}

static void link_inputs(oc_tf_body *body, uint32_t index, const node_def *def,
                        unlinked_list *waiting) {
  uint32_t next_data = 0;
  uint32_t next_control = body->graph->nodes.items[index].input_count;
  for (size_t i = 0; i < def->input_count; i++) {
    uint32_t *next_slot = oc_tf_is_control(def->inputs[i]) ? &next_control : &next_data;
    unlinked input = {index, (*next_slot)++, def->inputs[i]};
    if (link_input(body, input)) continue;
    input.reference = oc_copy_text(body->arena, input.reference, strlen(input.reference));
    *OC_PUSH(body->arena, *waiting) = input;
  }
}

static void declare_outputs(oc_program *program, oc_node *node, const oc_attr *shapes) {
  if (!shapes || shapes->kind != OC_ATTR_LIST || shapes->count > OC_MAX_OPERANDS) return;
  oc_declared *declared = OC_NEW(&program->arena, oc_declared, shapes->count);
  for (size_t i = 0; i < shapes->count; i++)
    if (shapes->items[i]->kind == OC_ATTR_TENSOR) declared[i].tensor = shapes->items[i]->tensor;
  node->declared = declared;
  node->output_count = (uint16_t)shapes->count;
}

static void forget_scalar_shape(oc_pool *pool, oc_fields *fields) {
  for (size_t i = 0; i < fields->count; i++) {
    oc_field *field = &fields->items[i];
    if (strcmp(field->name, "shape") == 0 && field->value->kind == OC_ATTR_TENSOR &&
        field->value->tensor->rank == 0)
      field->value = oc_tensor_attr(pool, oc_tensor_unknown(pool));
  }
}

bool oc_tf_is_placeholder(const oc_node *node) {
  const char *op = node->type->name;
  if (*op != 'P') return false;
  return strcmp(op, "Placeholder") == 0 || strcmp(op, "PlaceholderV2") == 0 ||
         strcmp(op, "PlaceholderWithDefault") == 0;
}

static void declare_placeholder(oc_program *program, oc_node *node) {
  const oc_attr *shape = oc_attr_find(node->attrs, "shape");
  oc_tensor draft = {.rank = OC_UNKNOWN_RANK};
  if (shape && shape->kind == OC_ATTR_TENSOR) draft = *shape->tensor;
  draft.dtype = oc_tf_named_dtype(oc_attr_find(node->attrs, "dtype"));
  oc_declared declared = {.tensor = oc_tensor_intern(&program->pool, &draft), .dim_names = NULL};
  node->declared = oc_copy(&program->arena, &declared, 1, sizeof declared);
  node->output_count = 1;
}

/* Most nodes have the very attributes of an earlier one. */
static attr_set read_attr_set(oc_tf_body *body, const oc_node *node, oc_parts entries) {
  oc_tf *reader = body->reader;
  oc_pool *pool = &reader->program->pool;
  bool is_old_feed = reader->producer <= LAST_VERSION_WITHOUT_SCALAR_FEEDS &&
                     strcmp(node->type->name, "Placeholder") == 0;
  const attr_set *cached = oc_cache_find(&reader->attr_sets, entries.span);
  if (cached && !is_old_feed) return *cached;

  oc_tf_attrs attrs = oc_tf_read_attrs(body, entries);
  if (is_old_feed) forget_scalar_shape(pool, &attrs.fields);
  attr_set set = {oc_table_or_null(pool, &attrs.fields), attrs.output_shapes, attrs.op_key};
  if (!is_old_feed && !attrs.uncacheable && !attrs.has_ignored)
    oc_cache_put(&reader->attr_sets, entries.span, &set, sizeof set);
  return set;
}

static void read_attrs(oc_node *node, oc_tf_body *body, oc_parts entries) {
  oc_program *program = body->reader->program;
  attr_set attrs = read_attr_set(body, node, entries);
  node->attrs = attrs.table;
  declare_outputs(program, node, attrs.output_shapes);
  if (oc_tf_is_placeholder(node)) {
    declare_placeholder(program, node);
    if (!body->graph->is_function && !node->input_count) node->role = OC_FEED;
  }
  if (attrs.op_key) {
    extra_of(program, node)->op_key = attrs.op_key->integer;
    extra_of(program, node)->keyed = true;
  }
}

static const char *as_string(oc_tf_body *body, oc_bytes_view text) {
  return text.size ? oc_copy_text(body->item, (const char *)text.data, text.size) : "";
}

static node_def split_node(oc_tf_body *body, oc_bytes_view message) {
  oc_parts name = OC_PARTS(OcTf__NodeDef, name);
  oc_parts op = OC_PARTS(OcTf__NodeDef, op);
  oc_parts inputs = OC_PARTS(OcTf__NodeDef, input);
  oc_parts device = OC_PARTS(OcTf__NodeDef, device);
  oc_parts attrs = OC_PARTS(OcTf__NodeDef, attr);
  oc_split(&body->reader->decoder, &oc_tf__node_def__descriptor, message,
           OC_ASIDE(&attrs, &inputs, &name, &op, &device));
  oc_arena_reset(body->item);
  node_def def = {.name = as_string(body, name.last),
                  .op = as_string(body, op.last),
                  .device = as_string(body, device.last),
                  .inputs = OC_NEW(body->item, const char *, inputs.count),
                  .attrs = attrs};
  for (oc_bytes_view input; oc_next_part(&input, &inputs);)
    def.inputs[def.input_count++] = as_string(body, input);
  return def;
}

/* A node with only the fields that follow from its op. */
static const oc_node *node_of_op(oc_tf *reader, const char *op) {
  oc_entry *entry = oc_map_put(&reader->nodes_by_op, op, strlen(op), NULL);
  if (entry->constant) return entry->constant;
  oc_node node = {.type = oc_op_type_intern(reader->program, OPCOST_TENSORFLOW, "", op, 0)};
  oc_mark_loop_node(&node);
  entry->constant = oc_copy(reader->nodes_by_op.arena, &node, 1, sizeof node);
  return entry->constant;
}

static oc_node new_node(oc_tf_body *body, const node_def *def) {
  oc_program *program = body->reader->program;
  oc_guard *guard = body->arena->guard;
  if (!*def->name) oc_fail(guard, OPCOST_ERROR_INPUT, "node '%s' has no name", def->op);
  if (!*def->op) oc_fail(guard, OPCOST_ERROR_INPUT, "node '%s' has no op", def->name);
  oc_node node = *node_of_op(body->reader, def->op);
  node.name = oc_keep_name(program, def->name);
  node.scope = oc_scope_of_name(&program->pool, def->name);
  if (*def->device) node.device = oc_intern_string(&program->pool, def->device);
  node.edges = OC_NEW(&program->arena, oc_edge, def->input_count);
  for (size_t i = 0; i < def->input_count; i++)
    if (oc_tf_is_control(def->inputs[i])) node.control_count++;
  node.input_count = (uint32_t)def->input_count - node.control_count;
  read_attrs(&node, body, def->attrs);
  const oc_graph *callee = oc_tf_function(body, def->op, node.attrs);
  if (callee) extra_of(program, &node)->callee = callee;
  return node;
}

static void add_node(oc_tf_body *body, oc_bytes_view message, unlinked_list *waiting) {
  node_def def = split_node(body, message);
  oc_node node = new_node(body, &def);
  uint32_t index = oc_graph_add(body->reader->program, body->graph, &node);
  bool added = false;
  oc_map_put(&body->nodes, node.name, strlen(node.name), &added)->number = index;
  if (!added)
    oc_fail(body->arena->guard, OPCOST_ERROR_INPUT, "two nodes are called '%s'", node.name);
  link_inputs(body, index, &def, waiting);
}

void oc_tf_nodes(oc_tf_body *body, oc_parts nodes) {
  unlinked_list waiting = {0};
  oc_expect_nodes(body->reader->program, body->graph, nodes.count);
  for (oc_bytes_view message; oc_next_part(&message, &nodes);) add_node(body, message, &waiting);
  for (size_t i = 0; i < waiting.count; i++)
    if (!link_input(body, waiting.items[i]))
      oc_fail(body->arena->guard, OPCOST_ERROR_INPUT, "node '%s': nothing makes its input '%s'",
              body->graph->nodes.items[waiting.items[i].node].name, waiting.items[i].reference);
}
