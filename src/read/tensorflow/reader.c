#include "read/tensorflow/reader.h"

#include "read/common/graphs.h"
#include "read/tensorflow/dtypes.h"
#include "tensorflow.pb-c.h"

static const char *const node_lines[] = {"node {", "node{", "node_def {", "op_performance {", NULL};

const oc_schema oc_tf_schema = {
    .node = &oc_tf__node_def__descriptor,
    .tensor = &oc_tf__tensor_proto__descriptor,
    .element_fields = ~(1U << 1 | 1U << 2), /* all but dtype and tensor_shape */
    .dtype_field = 1,
    .dtype_of = oc_tf_dtype,
    .node_lines = node_lines,
};

oc_tf_body oc_tf_body_within(oc_tf *reader, oc_arena *parent, const char *name, int depth) {
  oc_arena *arena = oc_arena_child(parent);
  return (oc_tf_body){.reader = reader,
                      .graph = oc_start_graph(reader->program, name, depth),
                      .arena = arena,
                      .item = oc_message_arena(arena),
                      .attr = oc_message_arena(arena),
                      .nodes = {.arena = arena},
                      .arguments = {.arena = arena},
                      .depth = depth};
}

oc_tf *oc_tf_new(oc_reading *reading) {
  oc_tf *reader = OC_NEW(reading->scratch, oc_tf, 1);
  oc_map empty = {.arena = reading->scratch};
  *reader = (oc_tf){.program = reading->program,
                    .decoder = oc_decoder_new(reading->scratch, &reading->file, &oc_tf_schema),
                    .library = {.functions = empty, .instances = empty},
                    .attrs = empty,
                    .attr_sets = empty,
                    .nodes_by_op = empty};
  reader->main = oc_tf_body_within(reader, reading->scratch, "main", 0);
  reading->program->main = reader->main.graph;
  return reader;
}
