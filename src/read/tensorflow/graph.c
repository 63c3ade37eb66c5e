#include "read/tensorflow/graph.h"

#include "read/common/graphs.h"
#include "read/tensorflow/function.h"
#include "read/tensorflow/node.h"
#include "tensorflow.pb-c.h"

static void list_feeds(oc_program *program) {
  for (uint32_t i = 0; i < program->main->nodes.count; i++) {
    const oc_node *node = &program->main->nodes.items[i];
    if (node->role == OC_FEED) *OC_PUSH(&program->arena, program->main->inputs) = i;
    if (oc_tf_is_placeholder(node)) oc_add_feed(program, node->name, i);
  }
}

void oc_tf_main_graph(oc_tf *reader, oc_bytes_view graph_def) {
  oc_parts nodes = OC_PARTS(OcTf__GraphDef, node);
  oc_parts libraries = OC_PARTS(OcTf__GraphDef, library);
  const OcTf__GraphDef *proto =
      oc_unpack(&reader->decoder, reader->main.item, &oc_tf__graph_def__descriptor, graph_def,
                OC_ASIDE(&nodes, &libraries));
  if (!nodes.count) oc_fail(reader->decoder.guard, OPCOST_ERROR_INPUT, "the graph has no nodes");
  reader->producer = proto->versions ? proto->versions->producer : proto->version;
  oc_tf_list_functions(reader, libraries);
  oc_tf_nodes(&reader->main, nodes);
  list_feeds(reader->program);
}

void oc_read_graph_def(oc_reading *reading) {
  oc_tf_main_graph(oc_tf_new(reading), reading->file.bytes);
}
