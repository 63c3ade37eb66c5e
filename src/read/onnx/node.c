#include "read/onnx/node.h"

#include "read/onnx/attr.h"
#include "read/onnx/graph.h"

#include <string.h>

typedef struct unlinked {
  uint32_t index;
  oc_bytes_view message;
} unlinked;

/* An unnamed node gets the name that it has in onnxruntime's profiles: its type and its position.
 * onnxruntime turns Constant nodes into weights first, so those are counted apart. */
static const char *node_name(oc_onnx_body *body, const OcOnnx__NodeProto *proto) {
  oc_program *program = body->reader->program;
  const char *type = oc_or_empty(proto->op_type);
  size_t position = strcmp(type, "Constant") == 0 ? body->constants++ : body->other_ops++;
  const char *name =
      *oc_or_empty(proto->name) ? proto->name : oc_format(body->item, "%s_%zu", type, position);
  return oc_program_name(program, name, strlen(name));
}

static const OcOnnx__NodeProto *unpack_node(oc_parts *attrs, oc_onnx_body *body,
                                            oc_bytes_view message) {
  *attrs = OC_PARTS(OcOnnx__NodeProto, attribute);
  oc_arena_reset(body->item);
  return oc_unpack(&body->reader->decoder, body->item, &oc_onnx__node_proto__descriptor, message,
                   OC_ASIDE(attrs));
}

static oc_node describe_node(oc_onnx_body *body, const OcOnnx__NodeProto *proto) {
  oc_program *program = body->reader->program;
  oc_node node = {.name = node_name(body, proto)};
  if (!*oc_or_empty(proto->op_type))
    oc_fail(body->arena->guard, OPCOST_ERROR_INPUT, "node '%s' has no op type", node.name);
  if (proto->n_output > OC_MAX_OPERANDS)
    oc_fail(body->arena->guard, OPCOST_ERROR_LIMIT,
            "node '%s' has %zu outputs, past the limit of %d", node.name, proto->n_output,
            OC_MAX_OPERANDS);
  const char *domain = oc_onnx_domain(proto->domain);
  node.type = oc_op_type_intern(program, OPCOST_ONNX, domain, proto->op_type,
                                oc_onnx_opset(body->opsets, domain));
  const char **names = OC_NEW(&program->arena, const char *, proto->n_output);
  for (size_t i = 0; i < proto->n_output; i++)
    names[i] = oc_program_name(program, proto->output[i], strlen(proto->output[i]));
  node.output_names = names;
  node.output_count = (uint16_t)proto->n_output;
  return node;
}

static const oc_node_extra *call_of(oc_onnx_body *body, const OcOnnx__NodeProto *proto,
                                    const oc_attr *attrs) {
  oc_onnx *reader = body->reader;
  if (!reader->library.functions.entries.count) return NULL;
  oc_packed_function *function =
      oc_library_find(&reader->library, oc_onnx_function_key(body->item, proto->domain,
                                                             proto->op_type, proto->overload));
  if (!function) return NULL;
  oc_node_extra extra = {.callee = oc_onnx_function(body, function, attrs)};
  return oc_copy(&reader->program->arena, &extra, 1, sizeof extra);
}

static bool link_at_once(oc_node *node, oc_onnx_body *body, const OcOnnx__NodeProto *proto,
                         oc_parts attrs) {
  node->edges = OC_NEW(&body->reader->program->arena, oc_edge, proto->n_input);
  node->input_count = (uint32_t)proto->n_input;
  for (size_t i = 0; i < proto->n_input; i++)
    if (!oc_linker_find(&node->edges[i], &body->scope, proto->input[i])) return false;
  if (!oc_onnx_attrs(&node->attrs, body, attrs, false)) return false;
  node->extra = call_of(body, proto, node->attrs);
  return true;
}

static void link_later(oc_onnx_body *body, unlinked node) {
  oc_parts attrs;
  const OcOnnx__NodeProto *proto = unpack_node(&attrs, body, node.message);
  const oc_attr *table = NULL;
  oc_linker_begin_node(&body->scope, node.index, (const char *const *)proto->input, proto->n_input);
  oc_onnx_attrs(&table, body, attrs, true);
  oc_linker_end_node(&body->scope, node.index);
  const oc_node_extra *extra = call_of(body, proto, table);
  body->scope.graph->nodes.items[node.index].attrs = table;
  body->scope.graph->nodes.items[node.index].extra = extra;
}

static void define_outputs(oc_onnx_body *body, const oc_node *node, uint32_t index) {
  for (uint32_t port = 0; port < node->output_count; port++) {
    const char *name = node->output_names[port];
    if (*name && !oc_linker_define(&body->scope, name, (oc_edge){index, port}))
      oc_fail(body->arena->guard, OPCOST_ERROR_INPUT,
              "node '%s': its output '%s' has the name of another tensor", node->name, name);
  }
}

void oc_onnx_nodes(oc_onnx_body *body, oc_parts nodes) {
  OC_LIST(unlinked) waiting = {0};
  for (oc_bytes_view message; oc_next_part(&message, &nodes);) {
    oc_parts attrs;
    const OcOnnx__NodeProto *proto = unpack_node(&attrs, body, message);
    oc_node node = describe_node(body, proto);
    bool linked = link_at_once(&node, body, proto, attrs);
    uint32_t index = oc_graph_add(body->reader->program, body->scope.graph, &node);
    define_outputs(body, &node, index);
    if (!linked) *OC_PUSH(body->arena, waiting) = (unlinked){index, message};
  }
  for (size_t i = 0; i < waiting.count; i++) link_later(body, waiting.items[i]);
}
