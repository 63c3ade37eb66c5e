#include "read/onnx/model.h"

#include "read/common/functions.h"
#include "read/common/graphs.h"
#include "read/onnx/dtypes.h"
#include "read/onnx/graph.h"
#include "read/onnx/opsets.h"
#include "read/onnx/reader.h"
#include "read/protobuf/unpack.h"

/* Files older than this have no opset imports, and mean opset 1. */
enum { FIRST_IR_WITH_OPSETS = 3 };

static const char *const node_lines[] = {"node {", "node{", NULL};

const oc_schema oc_onnx_schema = {
    .node = &oc_onnx__node_proto__descriptor,
    .tensor = &oc_onnx__tensor_proto__descriptor,
    /* float_data, int32_data, int64_data, raw_data, double_data and uint64_data */
    .element_fields = 1 << 4 | 1 << 5 | 1 << 7 | 1 << 9 | 1 << 10 | 1 << 11,
    .dtype_field = 2,
    .dtype_of = oc_onnx_dtype,
    .node_lines = node_lines,
};

static void list_functions(oc_onnx *reader, oc_arena *arena, oc_parts functions) {
  for (oc_bytes_view message; oc_next_part(&message, &functions); oc_arena_reset(arena)) {
    oc_parts nodes = OC_PARTS(OcOnnx__FunctionProto, node);
    oc_parts defaults = OC_PARTS(OcOnnx__FunctionProto, attribute_proto);
    oc_parts declared = OC_PARTS(OcOnnx__FunctionProto, value_info);
    const OcOnnx__FunctionProto *proto =
        oc_unpack(&reader->decoder, arena, &oc_onnx__function_proto__descriptor, message,
                  OC_ASIDE(&nodes, &defaults, &declared));
    const char *key = oc_onnx_function_key(arena, proto->domain, proto->name, proto->overload);
    oc_library_add(&reader->library, key,
                   (oc_packed_function){.name = oc_or_empty(proto->name),
                                        .definition = message,
                                        .node_count = nodes.count + proto->n_input,
                                        .has_attrs = proto->n_attribute || defaults.count});
  }
}

static oc_onnx_opsets model_opsets(oc_arena *arena, const OcOnnx__ModelProto *model) {
  oc_onnx_opsets opsets = oc_onnx_import(arena, model->opset_import, model->n_opset_import);
  if (model->n_opset_import || !model->ir_version) return opsets;
  if (model->ir_version >= FIRST_IR_WITH_OPSETS)
    oc_fail(arena->guard, OPCOST_ERROR_INPUT, "the ONNX model names no opset; is it truncated?");
  oc_map_put(&opsets.versions, "", 0, NULL)->number = 1;
  return opsets;
}

static void list_feeds(oc_program *program) {
  for (size_t i = 0; i < program->main->inputs.count; i++) {
    uint32_t index = program->main->inputs.items[i];
    const oc_node *node = &program->main->nodes.items[index];
    oc_add_feed(program, node->name, index)->declared = node->declared[0];
  }
}

void oc_read_onnx(oc_reading *reading) {
  oc_arena *scratch = reading->scratch;
  oc_map empty = {.arena = scratch};
  oc_onnx reader = {
      .program = reading->program,
      .decoder = oc_decoder_new(scratch, &reading->file, &oc_onnx_schema),
      .external = {.model_path = reading->file.path, .arena = oc_arena_child(scratch)},
      .library = {.functions = empty, .instances = empty},
      .attrs = empty,
      .types = empty};
  oc_parts graph = OC_PARTS(OcOnnx__ModelProto, graph);
  oc_parts functions = OC_PARTS(OcOnnx__ModelProto, functions);
  const OcOnnx__ModelProto *model =
      oc_unpack(&reader.decoder, oc_message_arena(scratch), &oc_onnx__model_proto__descriptor,
                reading->file.bytes, OC_ASIDE(&graph, &functions));
  if (!graph.count)
    oc_fail(scratch->guard, OPCOST_ERROR_INPUT, "the ONNX model has no graph; is it truncated?");
  oc_onnx_opsets opsets = model_opsets(scratch, model);
  list_functions(&reader, oc_message_arena(scratch), functions);

  oc_onnx_body top = {.reader = &reader, .arena = scratch, .opsets = &opsets};
  reading->program->main = oc_onnx_graph(&top, oc_merged_parts(&reader.decoder, graph));
  list_feeds(reading->program);
}
