#include "read/onnx/graph.h"

#include "read/common/graphs.h"
#include "read/onnx/attr.h"
#include "read/onnx/node.h"
#include "read/onnx/tensor.h"
#include "read/protobuf/cache.h"

static oc_onnx_body body_within(const oc_onnx_body *outer) {
  oc_arena *arena = oc_arena_child(outer->arena);
  return (oc_onnx_body){.reader = outer->reader,
                        .arena = arena,
                        .item = oc_message_arena(arena),
                        .attr = oc_message_arena(arena),
                        .opsets = outer->opsets,
                        .call_attrs = outer->call_attrs,
                        .defaults = outer->defaults,
                        .depth = outer->depth + 1};
}

static oc_graph *start_graph(oc_onnx_body *body, const char *name, oc_linker *outer, size_t nodes) {
  oc_program *program = body->reader->program;
  oc_graph *graph = oc_start_graph(program, name, body->depth - 1);
  oc_expect_nodes(program, graph, nodes);
  oc_linker_init(&body->linker, program, graph, outer, body->arena);
  return graph;
}

static void *unpack_item(oc_onnx_body *body, const ProtobufCMessageDescriptor *type,
                         oc_bytes_view message, oc_parts *const *aside) {
  oc_arena_reset(body->item);
  return oc_unpack(&body->reader->decoder, body->item, type, message, aside);
}

/* Returns the name, which lasts until the next item is unpacked. */
static const char *read_value_info(oc_declared *out, oc_onnx_body *body, oc_bytes_view message) {
  oc_onnx *reader = body->reader;
  oc_parts types = OC_PARTS(OcOnnx__ValueInfoProto, type);
  const OcOnnx__ValueInfoProto *info =
      unpack_item(body, &oc_onnx__value_info_proto__descriptor, message, OC_ASIDE(&types));
  oc_bytes_view type = oc_merged_parts(&reader->decoder, types);
  const oc_declared *cached = oc_cache_find(&reader->types, type);
  if (cached) {
    *out = *cached;
  } else {
    const OcOnnx__TypeProto *proto =
        oc_unpack(&reader->decoder, body->item, &oc_onnx__type_proto__descriptor, type, NULL);
    *out = oc_onnx_type(reader, body->item, proto);
    oc_cache_put(&reader->types, type, out, sizeof *out);
  }
  return oc_or_empty(info->name);
}

/* OC_NONE if the name is taken. */
static uint32_t add_source(oc_onnx_body *body, oc_role role, const char *name,
                           oc_declared declared) {
  oc_program *program = body->reader->program;
  oc_graph *graph = body->linker.graph;
  if (!oc_linker_define(&body->linker, name, (oc_edge){(uint32_t)graph->nodes.count, 0}))
    return OC_NONE;
  return oc_graph_add_source(program, graph, role, oc_keep_name(program, name), declared);
}

/* Its raw data is not copied. */
static const OcOnnx__TensorProto *unpack_weight(oc_onnx_body *body, oc_bytes_view message) {
  oc_parts raw_data = OC_PARTS(OcOnnx__TensorProto, raw_data);
  OcOnnx__TensorProto *proto =
      unpack_item(body, &oc_onnx__tensor_proto__descriptor, message, OC_ASIDE(&raw_data));
  oc_bytes_view bytes = raw_data.last;
  proto->raw_data = (ProtobufCBinaryData){bytes.size, (uint8_t *)bytes.data};
  return proto;
}

static void add_weights(oc_onnx_body *body, oc_parts dense, oc_parts sparse) {
  for (oc_bytes_view message; oc_next_part(&message, &dense);) {
    const OcOnnx__TensorProto *proto = unpack_weight(body, message);
    const oc_tensor *tensor = oc_onnx_tensor(body->reader, body->item, proto);
    add_source(body, OC_WEIGHT, oc_or_empty(proto->name), (oc_declared){.tensor = tensor});
  }
  for (oc_bytes_view message; oc_next_part(&message, &sparse);) {
    const OcOnnx__SparseTensorProto *proto =
        unpack_item(body, &oc_onnx__sparse_tensor_proto__descriptor, message, NULL);
    const char *name = proto->values ? oc_or_empty(proto->values->name) : "";
    const oc_tensor *tensor = oc_onnx_sparse(body->reader, body->item, proto);
    add_source(body, OC_WEIGHT, name, (oc_declared){.tensor = tensor});
  }
}

/* Older files list every weight among the inputs too; it stays a weight. */
static void add_input(oc_onnx_body *body, const char *name, oc_declared declared) {
  uint32_t node = add_source(body, OC_INPUT, name, declared);
  if (node != OC_NONE) *OC_PUSH(&body->reader->program->arena, body->linker.graph->inputs) = node;
}

/* Of two declarations, one that has a rank is kept. */
static void declare(oc_onnx_body *body, oc_edge edge, oc_declared declared) {
  if (edge.node == OC_NONE || !declared.tensor) return;
  oc_node *node = &body->linker.graph->nodes.items[edge.node];
  if (!oc_is_op(node)) return;
  if (!node->declared)
    node->declared = OC_NEW(&body->reader->program->arena, oc_declared, node->output_count);
  oc_declared *slot = (oc_declared *)&node->declared[edge.port];
  if (!slot->tensor || declared.tensor->rank != OC_UNKNOWN_RANK) *slot = declared;
}

/* A declaration is no use of the name, so it must not capture one from the graphs around. */
static void declare_all(oc_onnx_body *body, oc_parts value_infos) {
  oc_linker local = body->linker;
  local.outer = NULL;
  for (oc_bytes_view message; oc_next_part(&message, &value_infos);) {
    oc_declared declared;
    const char *name = read_value_info(&declared, body, message);
    oc_edge edge;
    if (oc_linker_find(&edge, &local, name)) declare(body, edge, declared);
  }
}

static void add_output(oc_onnx_body *body, const char *name, oc_declared declared) {
  oc_program *program = body->reader->program;
  oc_terminal output = {.name = oc_keep_name(program, name), .declared = declared};
  if (!*name || !oc_linker_find(&output.edge, &body->linker, name))
    oc_fail(body->arena->guard, OPCOST_ERROR_INPUT, "graph '%s': nothing makes its output '%s'",
            body->linker.graph->name, name);
  declare(body, output.edge, declared);
  *OC_PUSH(&program->arena, body->linker.graph->outputs) = output;
}

static void add_terminals(oc_onnx_body *body, oc_parts value_infos,
                          void (*add)(oc_onnx_body *, const char *, oc_declared)) {
  for (oc_bytes_view message; oc_next_part(&message, &value_infos);) {
    oc_declared declared;
    const char *name = read_value_info(&declared, body, message);
    add(body, name, declared);
  }
}

/* Older exporters store an open dim as 0. A network on empty tensors would compute nothing, so only
 * a single op with no real weights is taken to mean it. `graph` has its weights and nothing else.
 */
static bool is_network(const oc_graph *graph, size_t op_count) {
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (graph->nodes.items[i].declared->tensor->dtype != OC_INT64) return true;
  return op_count > 1;
}

oc_graph *oc_onnx_graph(oc_onnx_body *outer, oc_bytes_view message) {
  oc_onnx_body body = body_within(outer);
  oc_parts nodes = OC_PARTS(OcOnnx__GraphProto, node);
  oc_parts dense = OC_PARTS(OcOnnx__GraphProto, initializer);
  oc_parts sparse = OC_PARTS(OcOnnx__GraphProto, sparse_initializer);
  oc_parts inputs = OC_PARTS(OcOnnx__GraphProto, input);
  oc_parts outputs = OC_PARTS(OcOnnx__GraphProto, output);
  oc_parts declared = OC_PARTS(OcOnnx__GraphProto, value_info);
  const OcOnnx__GraphProto *proto =
      unpack_item(&body, &oc_onnx__graph_proto__descriptor, message,
                  OC_ASIDE(&nodes, &dense, &declared, &inputs, &outputs, &sparse));
  oc_linker *outer_linker = outer->linker.graph ? &outer->linker : NULL;
  size_t node_count = nodes.count + dense.count + sparse.count + inputs.count;
  oc_graph *graph = start_graph(&body, oc_or_empty(proto->name), outer_linker, node_count);
  add_weights(&body, dense, sparse);
  if (!outer_linker) body.reader->zero_is_open = is_network(graph, nodes.count);
  add_terminals(&body, inputs, add_input);
  oc_onnx_nodes(&body, nodes);
  declare_all(&body, declared);
  add_terminals(&body, outputs, add_output);
  oc_arena_free(body.arena);
  return graph;
}

static const oc_graph *read_function(oc_onnx_body *body, const oc_packed_function *function) {
  oc_parts nodes = OC_PARTS(OcOnnx__FunctionProto, node);
  oc_parts defaults = OC_PARTS(OcOnnx__FunctionProto, attribute_proto);
  oc_parts declared = OC_PARTS(OcOnnx__FunctionProto, value_info);
  const OcOnnx__FunctionProto *proto = oc_unpack(
      &body->reader->decoder, oc_message_arena(body->arena), &oc_onnx__function_proto__descriptor,
      function->definition, OC_ASIDE(&nodes, &defaults, &declared));
  oc_onnx_opsets *opsets = OC_NEW(body->arena, oc_onnx_opsets, 1);
  *opsets = oc_onnx_import(body->arena, proto->opset_import, proto->n_opset_import);
  const oc_onnx_opsets *of_model = body->opsets;
  while (of_model->outer) of_model = of_model->outer;
  opsets->outer = of_model;
  body->opsets = opsets;

  oc_graph *graph = start_graph(body, function->name, NULL, nodes.count + proto->n_input);
  graph->is_function = true;
  oc_onnx_attrs(&body->defaults, body, defaults, true);
  for (size_t i = 0; i < proto->n_input; i++) add_input(body, proto->input[i], (oc_declared){0});
  oc_onnx_nodes(body, nodes);
  declare_all(body, declared);
  for (size_t i = 0; i < proto->n_output; i++) add_output(body, proto->output[i], (oc_declared){0});
  return graph;
}

const oc_graph *oc_onnx_function(oc_onnx_body *caller, oc_packed_function *function,
                                 const oc_attr *attrs) {
  if (function->being_read)
    oc_fail(caller->arena->guard, OPCOST_ERROR_INPUT, "function '%s' calls itself", function->name);
  const oc_graph **instance = oc_library_instance(&caller->reader->library, function, attrs);
  if (*instance) return *instance;
  oc_onnx_body body = body_within(caller);
  body.call_attrs = attrs;
  body.defaults = NULL;
  function->being_read = true;
  *instance = read_function(&body, function);
  function->being_read = false;
  oc_arena_free(body.arena);
  return *instance;
}
