/* A region's graph is its first block. If it has more, the branch that ends the first one owns all
 * the others, as one graph in its attribute `blocks`. */
#include "read/mlir/graph.h"

#include "graph/linker.h"
#include "read/common/graphs.h"
#include "read/mlir/attr.h"
#include "read/mlir/dialect.h"
#include "read/mlir/node.h"
#include "read/mlir/results.h"
#include "read/mlir/text.h"

#include <string.h>

typedef struct placed_op {
  const oc_mlir_op *op;
  uint32_t node; /* OC_NONE if it only feeds a loop */
  bool ends_block;
} placed_op;

typedef struct builder {
  const oc_mlir *in;
  oc_program *program;
  oc_graph *graph;
  oc_linker linker;
  OC_LIST(placed_op) ops;
} builder;

/* What one graph is made of. */
typedef struct source {
  oc_mlir_region blocks;
  size_t own_blocks; /* the graph has the ops of this many */
  bool runs_only_fetched;
} source;

typedef OC_LIST(oc_edge) edge_list;

static void fill_graph(const oc_mlir *in, oc_graph *graph, oc_linker *outer, source from);

static bool is_control(const oc_mlir_value *value) { return value->type && value->type->absent; }
static oc_node *node_at(const builder *b, uint32_t node) { return &b->graph->nodes.items[node]; }

static void define(builder *b, const char *name, oc_edge edge, const char *at) {
  if (!name || !*name) return;
  if (!oc_linker_define(&b->linker, name, edge))
    oc_mlir_fail(b->in, at, "'%s' is defined twice", name);
}

static void add_arguments(builder *b, const oc_mlir_block *block) {
  const char *at = block->ops.count ? block->ops.items[0]->at : b->in->start;
  for (size_t i = 0; i < block->arguments.count; i++) {
    const oc_mlir_value *argument = &block->arguments.items[i];
    oc_declared declared = {.tensor = argument->type};
    if (!declared.tensor) declared.tensor = oc_tensor_unknown(&b->program->pool);
    const char *name = oc_keep_name(b->program, argument->name);
    uint32_t node = oc_graph_add_source(b->program, b->graph, OC_INPUT, name, declared);
    *OC_PUSH(&b->program->arena, b->graph->inputs) = node;
    define(b, name, (oc_edge){node, 0}, at);
  }
}

/* An op is called by its first result, or else by its type and line. */
static const char *node_name(const builder *b, const oc_mlir_op *op, const oc_op_type *type) {
  const char *first = op->results.count ? op->results.items[0].name : NULL;
  if (first) return oc_keep_name(b->program, first);
  return oc_format(&b->program->arena, "%s@%zu", type->name, op->line);
}

static uint32_t add_node(builder *b, const oc_mlir_op *op) {
  oc_arena *arena = &b->program->arena;
  oc_declared *declared = OC_NEW(arena, oc_declared, op->results.count);
  const char **names = OC_NEW(arena, const char *, op->results.count);
  oc_node node = {.type = oc_mlir_op_type(b->in, op), .declared = declared, .output_names = names};
  node.name = node_name(b, op, node.type);
  if (op->form->same_as) oc_mark_loop_node(&node);
  for (size_t i = 0; i < op->results.count; i++) {
    const oc_mlir_value *result = &op->results.items[i];
    oc_edge edge = {(uint32_t)b->graph->nodes.count, OC_NONE};
    if (!is_control(result)) {
      edge.port = node.output_count++;
      declared[edge.port].tensor = result->type;
      if (result->name)
        names[edge.port] = oc_keep_name(b->program, result->name);
      else
        names[edge.port] = oc_format(arena, "%s#%zu", node.name, i);
    }
    define(b, result->name, edge, op->at);
  }
  return oc_graph_add(b->program, b->graph, &node);
}

static void add_block(builder *b, const oc_mlir_block *block) {
  add_arguments(b, block);
  for (size_t i = 0; i < block->ops.count; i++) {
    const oc_mlir_op *op = block->ops.items[i];
    uint32_t node = op->form->feeds_loop ? OC_NONE : add_node(b, op);
    *OC_PUSH(b->in->scratch, b->ops) = (placed_op){op, node, i + 1 == block->ops.count};
  }
}

/* A value of an enclosing region is captured, and keeps its type. */
static oc_edge find(const builder *b, oc_linker *linker, const char *name, const oc_mlir_op *user) {
  oc_edge edge = {0};
  if (oc_map_find(&linker->names, name, strlen(name))) {
    oc_linker_find(&edge, linker, name);
    return edge;
  }
  if (!linker->outer) oc_mlir_fail(b->in, user->at, "nothing defines '%s'", name);
  oc_edge outer = find(b, linker->outer, name, user);
  if (outer.port == OC_NONE)
    oc_mlir_fail(b->in, user->at, "the control '%s' belongs to another region", name);
  oc_linker_find(&edge, linker, name);
  oc_declared declared = linker->outer->graph->nodes.items[outer.node].declared[outer.port];
  if (!declared.tensor) declared.tensor = oc_tensor_unknown(&b->program->pool);
  linker->graph->nodes.items[edge.node].declared =
      oc_copy(&b->program->arena, &declared, 1, sizeof declared);
  return edge;
}

/* Links the operands from `first` on that are data, and returns those that are controls. */
static edge_list begin_links(builder *b, uint32_t node, const oc_mlir_op *op, size_t first) {
  OC_LIST(const char *) data = {0};
  edge_list controls = {0};
  for (size_t i = first; i < op->operands.count; i++) {
    oc_edge edge = find(b, &b->linker, op->operands.items[i], op);
    if (edge.port == OC_NONE)
      *OC_PUSH(b->in->scratch, controls) = edge;
    else
      *OC_PUSH(b->in->scratch, data) = op->operands.items[i];
  }
  oc_linker_begin_node(&b->linker, node, data.items, data.count);
  return controls;
}

static void end_links(builder *b, uint32_t index, edge_list controls) {
  oc_linker_end_node(&b->linker, index);
  if (!controls.count) return;
  oc_node *node = node_at(b, index);
  size_t before = node->input_count + node->capture_count;
  oc_edge *edges = OC_NEW(&b->program->arena, oc_edge, before + controls.count);
  memcpy(edges, node->edges, before * sizeof *edges);
  memcpy(edges + before, controls.items, controls.count * sizeof *edges);
  node->edges = edges;
  node->control_count = (uint32_t)controls.count;
}

static bool is_unfed_loop(const builder *b, oc_edge token) {
  if (token.port != OC_NONE) return false;
  const oc_node *node = node_at(b, token.node);
  return node->closes_loop && oc_edge_count(node) == 0;
}

/* A NextIteration is written as two ops, a source and a sink, and becomes one node. */
static void feed_loop(builder *b, const oc_mlir_op *sink) {
  oc_edge token = {0};
  if (sink->operands.count) token = find(b, &b->linker, sink->operands.items[0], sink);
  if (!is_unfed_loop(b, token))
    oc_mlir_fail(b->in, sink->at, "the token of a NextIteration.Source with no sink expected");
  end_links(b, token.node, begin_links(b, token.node, sink, 1));
}

static const oc_graph *add_body(builder *b, oc_fields *fields, const char *name, source from) {
  oc_graph *body = oc_graph_new(b->program, name);
  fill_graph(b->in, body, &b->linker, from);
  oc_mlir_add_field(b->in, fields, name, oc_graph_attr(&b->program->pool, body));
  return body;
}

/* Results whose type the text leaves out have that of the region's, which may be NULL. */
static void take_types(builder *b, oc_node *node, const oc_graph *body) {
  oc_declared *declared = (oc_declared *)node->declared;
  size_t returned = body ? body->outputs.count : 0;
  for (size_t i = 0; i < node->output_count; i++) {
    if (!declared[i].tensor && i < returned) declared[i] = body->outputs.items[i].declared;
    if (!declared[i].tensor) declared[i].tensor = oc_tensor_unknown(&b->program->pool);
  }
}

static void add_regions(builder *b, uint32_t node, const oc_mlir_op *op, oc_fields *fields) {
  const oc_graph *first = NULL;
  for (size_t i = 0; i < op->regions.count; i++) {
    const char *name = oc_format(b->in->scratch, "region%zu", i + 1);
    source from = {op->regions.items[i], 1, op->form->runs_only_fetched};
    const oc_graph *body = add_body(b, fields, name, from);
    if (i == 0) first = body;
  }
  take_types(b, node_at(b, node), first);
}

/* The branch that ends a first block gives what the later blocks return. */
static void add_later_blocks(builder *b, uint32_t index, oc_mlir_region later, oc_fields *fields) {
  const oc_graph *body = add_body(b, fields, "blocks", (source){later, later.count, false});
  oc_declared *declared = OC_NEW(&b->program->arena, oc_declared, body->outputs.count);
  const char **names = OC_NEW(&b->program->arena, const char *, body->outputs.count);
  uint16_t count = 0;
  for (; count < body->outputs.count && body->outputs.items[count].edge.port != OC_NONE; count++) {
    declared[count] = body->outputs.items[count].declared;
    names[count] = body->outputs.items[count].name;
  }
  oc_node *node = node_at(b, index);
  node->declared = declared;
  node->output_names = names;
  node->output_count = count;
}

static void link_node(builder *b, const placed_op *placed, oc_mlir_region later) {
  oc_fields fields = {0};
  edge_list controls = begin_links(b, placed->node, placed->op, 0);
  add_regions(b, placed->node, placed->op, &fields);
  if (placed->ends_block && later.count) add_later_blocks(b, placed->node, later, &fields);
  end_links(b, placed->node, controls);
  oc_mlir_describe_node(b->in, node_at(b, placed->node), placed->op, &fields);
}

/* The node of the last op that returns; OC_NONE if there is none. */
static uint32_t find_terminator(const builder *b) {
  for (size_t i = b->ops.count; i-- > 0;) {
    const placed_op *placed = &b->ops.items[i];
    bool returns = placed->ends_block && !placed->op->results.count && !placed->op->branches;
    if (returns) return placed->node;
  }
  return OC_NONE;
}

static void return_operands(const builder *b, uint32_t terminator) {
  const oc_node *node = node_at(b, terminator);
  for (uint32_t i = 0; i < node->input_count; i++)
    oc_mlir_add_result(b->in, b->graph, node->edges[i]);
  for (uint32_t i = oc_edge_count(node) - node->control_count; i < oc_edge_count(node); i++)
    oc_mlir_add_result(b->in, b->graph, node->edges[i]);
}

static void return_outputs(const builder *b, uint32_t branch) {
  for (uint32_t i = 0; i < node_at(b, branch)->output_count; i++)
    oc_mlir_add_result(b->in, b->graph, (oc_edge){branch, i});
}

static void add_results(const builder *b, source from) {
  uint32_t last = b->ops.count ? b->ops.items[b->ops.count - 1].node : OC_NONE;
  uint32_t terminator = OC_NONE;
  if (from.own_blocks == from.blocks.count)
    terminator = find_terminator(b);
  else if (last != OC_NONE)
    return_outputs(b, last);
  if (terminator != OC_NONE) return_operands(b, terminator);
  if (!from.runs_only_fetched) oc_mlir_keep_effects(b->in, b->graph, terminator);
}

/* Every name is defined before any is looked up, since a graph region may use a later op. */
static void fill_graph(const oc_mlir *in, oc_graph *graph, oc_linker *outer, source from) {
  builder b = {.in = in, .program = in->program, .graph = graph};
  oc_linker_init(&b.linker, in->program, graph, outer, in->scratch);
  for (size_t i = 0; i < from.own_blocks; i++) add_block(&b, &from.blocks.items[i]);
  oc_mlir_region later = {.items = from.blocks.items + from.own_blocks,
                          .count = from.blocks.count - from.own_blocks};
  for (size_t i = 0; i < b.ops.count; i++) {
    const placed_op *placed = &b.ops.items[i];
    if (placed->node == OC_NONE)
      feed_loop(&b, placed->op);
    else
      link_node(&b, placed, later);
  }
  add_results(&b, from);
}

void oc_mlir_fill_function(const oc_mlir *in, oc_graph *graph, const oc_mlir_region *body) {
  fill_graph(in, graph, NULL, (source){*body, 1, false});
}
