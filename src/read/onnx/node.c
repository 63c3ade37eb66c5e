#include "read/onnx/node.h"

#include "read/common/graphs.h"
#include "read/onnx/attr.h"
#include "read/onnx/graph.h"
#include "read/onnx/scope.h"

#include <string.h>

/* A NodeProto, with the fields that are still packed. */
typedef struct node_message {
  const OcOnnx__NodeProto *proto;
  oc_parts attrs, metadata;
} node_message;

typedef struct unlinked {
  uint32_t index;
  oc_bytes_view message;
} unlinked;

/* An unnamed node gets the name that it has in onnxruntime's profiles: its type and its position.
 * onnxruntime turns Constant nodes into weights first, so those are counted apart. */
static const char *node_name(oc_onnx_body *body, const OcOnnx__NodeProto *proto) {
  const char *type = oc_or_empty(proto->op_type);
  size_t *count = strcmp(type, "Constant") == 0 ? &body->constants : &body->other_ops;
  size_t position = (*count)++;
  const char *name = oc_or_empty(proto->name);
  if (!*name) name = oc_format(body->item, "%s_%zu", type, position);
  return oc_keep_name(body->reader->program, name);
}

static node_message unpack_node(oc_onnx_body *body, oc_bytes_view bytes) {
  node_message message = {.attrs = OC_PARTS(OcOnnx__NodeProto, attribute),
                          .metadata = OC_PARTS(OcOnnx__NodeProto, metadata_props)};
  oc_arena_reset(body->item);
  message.proto = oc_unpack(&body->reader->decoder, body->item, &oc_onnx__node_proto__descriptor,
                            bytes, OC_ASIDE(&message.attrs, &message.metadata));
  return message;
}

static oc_node new_node(oc_onnx_body *body, const node_message *message) {
  const OcOnnx__NodeProto *proto = message->proto;
  oc_program *program = body->reader->program;
  oc_node node = {.name = node_name(body, proto)};
  if (!*oc_or_empty(proto->op_type))
    oc_fail(body->arena->guard, OPCOST_ERROR_INPUT, "node '%s' has no op type", node.name);
  if (proto->n_output > OC_MAX_OPERANDS)
    oc_fail(body->arena->guard, OPCOST_ERROR_LIMIT,
            "node '%s' has %zu outputs, past the limit of %d", node.name, proto->n_output,
            OC_MAX_OPERANDS);
  const char *domain = oc_onnx_domain(proto->domain);
  int opset = oc_onnx_opset(body->opsets, domain);
  node.type = oc_op_type_intern(program, OPCOST_ONNX, domain, proto->op_type, opset);
  node.scope = oc_onnx_scope(program, node.name, message->metadata);
  const char **names = OC_NEW(&program->arena, const char *, proto->n_output);
  for (size_t i = 0; i < proto->n_output; i++) names[i] = oc_keep_name(program, proto->output[i]);
  node.output_names = names;
  node.output_count = (uint16_t)proto->n_output;
  return node;
}

/* NULL unless the node's type is a function of the model. */
static const oc_node_extra *call_of(oc_onnx_body *body, const OcOnnx__NodeProto *proto,
                                    const oc_attr *attrs) {
  oc_onnx *reader = body->reader;
  if (!reader->library.functions.entries.count) return NULL;
  const char *key =
      oc_onnx_function_key(body->item, proto->domain, proto->op_type, proto->overload);
  oc_packed_function *function = oc_library_find(&reader->library, key);
  if (!function) return NULL;
  oc_node_extra extra = {.callee = oc_onnx_function(body, function, attrs)};
  return oc_copy(&reader->program->arena, &extra, 1, sizeof extra);
}

/* False if the node has to wait. */
static bool link_at_once(oc_node *node, oc_onnx_body *body, const node_message *message) {
  const OcOnnx__NodeProto *proto = message->proto;
  node->edges = OC_NEW(&body->reader->program->arena, oc_edge, proto->n_input);
  node->input_count = (uint32_t)proto->n_input;
  for (size_t i = 0; i < proto->n_input; i++)
    if (!oc_linker_find(&node->edges[i], &body->linker, proto->input[i])) return false;
  if (!oc_onnx_attrs(&node->attrs, body, message->attrs, false)) return false;
  node->extra = call_of(body, proto, node->attrs);
  return true;
}

static void link_later(oc_onnx_body *body, unlinked node) {
  node_message message = unpack_node(body, node.message);
  const OcOnnx__NodeProto *proto = message.proto;
  const oc_attr *table = NULL;
  oc_linker_begin_node(&body->linker, node.index, (const char *const *)proto->input,
                       proto->n_input);
  oc_onnx_attrs(&table, body, message.attrs, true);
  oc_linker_end_node(&body->linker, node.index);
  const oc_node_extra *extra = call_of(body, proto, table);
  oc_node *linked = &body->linker.graph->nodes.items[node.index];
  linked->attrs = table;
  linked->extra = extra;
}

static void define_outputs(oc_onnx_body *body, const oc_node *node, uint32_t index) {
  for (uint32_t port = 0; port < node->output_count; port++) {
    const char *name = node->output_names[port];
    if (*name && !oc_linker_define(&body->linker, name, (oc_edge){index, port}))
      oc_fail(body->arena->guard, OPCOST_ERROR_INPUT,
              "node '%s': its output '%s' has the name of another tensor", node->name, name);
  }
}

void oc_onnx_nodes(oc_onnx_body *body, oc_parts nodes) {
  OC_LIST(unlinked) waiting = {0};
  for (oc_bytes_view bytes; oc_next_part(&bytes, &nodes);) {
    node_message message = unpack_node(body, bytes);
    oc_node node = new_node(body, &message);
    bool linked = link_at_once(&node, body, &message);
    uint32_t index = oc_graph_add(body->reader->program, body->linker.graph, &node);
    define_outputs(body, &node, index);
    if (!linked) *OC_PUSH(body->arena, waiting) = (unlinked){index, bytes};
  }
  for (size_t i = 0; i < waiting.count; i++) link_later(body, waiting.items[i]);
}
