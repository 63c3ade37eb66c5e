#include "read/mlir/graph.h"

#include "graph/linker.h"
#include "read/common/attrs.h"
#include "read/mlir/node.h"
#include "read/mlir/text.h"

#include <string.h>

typedef struct builder {
  oc_mlir *in;
  oc_program *program;
  oc_graph *graph;
  oc_linker scope;
} builder;

static void fill_graph(oc_mlir *in, oc_graph *graph, oc_linker *outer, oc_mlir_region blocks,
                       bool flat);

static bool is(const oc_mlir_op *op, const char *name) { return strcmp(op->name, name) == 0; }
static bool is_control(const oc_mlir_value *value) { return value->type && value->type->absent; }
static oc_node *node_at(const builder *b, uint32_t node) { return &b->graph->nodes.items[node]; }

/* A NextIteration is written as two ops, a source and a sink, and becomes one node. */
static bool is_sink(const oc_mlir_op *op) { return is(op, "tf_executor.NextIteration.Sink"); }

static const char *keep_name(const builder *b, const char *name) {
  return oc_program_name(b->program, name, strlen(name));
}

static const oc_op_type *type_of(const builder *b, const oc_mlir_op *op) {
  static const char *const dataflow[] = {"Switch", "_SwitchN", "Merge",         "Enter",
                                         "Exit",   "LoopCond", "ControlTrigger"};
  const char *dot = strchr(op->name, '.'), *name = dot ? dot + 1 : op->name;
  const char *domain = oc_copy_text(b->in->scratch, op->name, dot ? (size_t)(dot - op->name) : 0);
  opcost_dialect dialect = oc_dialect_of_mlir_prefix(domain);
  const char *own_prefix = oc_dialect_about(dialect)->mlir_prefix;
  if (own_prefix && strcmp(domain, own_prefix) == 0) domain = "";
  if (is(op, "tf_executor.NextIteration.Source")) domain = "", name = "NextIteration";
  for (size_t i = 0; strcmp(domain, "tf_executor") == 0 && i < OC_COUNT(dataflow); i++)
    if (strcmp(name, dataflow[i]) == 0) domain = "";
  return oc_op_type_intern(b->program, dialect, domain, name, 0);
}

static void define(builder *b, const char *name, oc_edge edge, const char *at) {
  if (name && !oc_linker_define(&b->scope, name, edge))
    oc_mlir_fail(b->in, at, "'%s' is defined twice", name);
}

static void add_arguments(builder *b, const oc_mlir_block *block) {
  for (size_t i = 0; i < block->arguments.count; i++) {
    const oc_mlir_value *argument = &block->arguments.items[i];
    const oc_tensor *type = argument->type ? argument->type : oc_tensor_unknown(&b->program->pool);
    uint32_t node =
        oc_graph_add_source(b->program, b->graph, OC_INPUT, keep_name(b, argument->name),
                            (oc_declared){.tensor = type});
    *OC_PUSH(&b->program->arena, b->graph->inputs) = node;
    if (*argument->name)
      define(b, argument->name, (oc_edge){node, 0},
             block->ops.count ? block->ops.items[0]->at : b->in->start);
  }
}

/* An op is called by its first result, or else by its type and line. */
static uint32_t add_node(builder *b, const oc_mlir_op *op) {
  oc_arena *arena = &b->program->arena;
  oc_declared *declared = OC_NEW(arena, oc_declared, op->results.count);
  const char **names = OC_NEW(arena, const char *, op->results.count);
  oc_node node = {.type = type_of(b, op), .declared = declared, .output_names = names};
  node.name = op->results.count && op->results.items[0].name
                  ? keep_name(b, op->results.items[0].name)
                  : oc_format(arena, "%s@%zu", node.type->name, op->line);
  node.joins = is(op, "tf_executor.Merge");
  node.closes_loop = is(op, "tf_executor.NextIteration.Source");
  if (op->results.count > OC_MAX_OPERANDS)
    oc_mlir_fail(b->in, op->at, "more results than the limit of %d", OC_MAX_OPERANDS);
  for (size_t i = 0; i < op->results.count; i++) {
    const oc_mlir_value *result = &op->results.items[i];
    oc_edge edge = {(uint32_t)b->graph->nodes.count, OC_NONE};
    if (!is_control(result)) {
      edge.port = node.output_count++;
      declared[edge.port].tensor = result->type;
      names[edge.port] =
          result->name ? keep_name(b, result->name) : oc_format(arena, "%s#%zu", node.name, i);
    }
    define(b, result->name, edge, op->at);
  }
  return oc_graph_add(b->program, b->graph, &node);
}

static oc_declared declared_at(const oc_graph *graph, oc_edge edge) {
  return graph->nodes.items[edge.node].declared[edge.port];
}

/* A value of an enclosing region is captured, and keeps its type. */
static oc_edge find(const builder *b, oc_linker *scope, const char *name, const oc_mlir_op *user) {
  oc_edge edge = {0};
  if (oc_map_find(&scope->names, name, strlen(name))) {
    oc_linker_find(&edge, scope, name);
    return edge;
  }
  if (!scope->outer) oc_mlir_fail(b->in, user->at, "nothing defines '%s'", name);
  oc_edge outer = find(b, scope->outer, name, user);
  if (outer.port == OC_NONE)
    oc_mlir_fail(b->in, user->at, "the control '%s' belongs to another region", name);
  oc_linker_find(&edge, scope, name);
  oc_declared declared = declared_at(scope->outer->graph, outer);
  scope->graph->nodes.items[edge.node].declared =
      oc_copy(&b->program->arena, &declared, 1, sizeof declared);
  return edge;
}

typedef OC_LIST(oc_edge) edge_list;

/* Links the operands from `first` on that are data, and returns those that are controls. */
static edge_list begin_links(builder *b, uint32_t node, const oc_mlir_op *op, size_t first) {
  OC_LIST(const char *) data = {0};
  edge_list controls = {0};
  for (size_t i = first; i < op->operands.count; i++) {
    oc_edge edge = find(b, &b->scope, op->operands.items[i], op);
    if (edge.port == OC_NONE)
      *OC_PUSH(b->in->scratch, controls) = edge;
    else
      *OC_PUSH(b->in->scratch, data) = op->operands.items[i];
  }
  oc_linker_begin_node(&b->scope, node, data.items, data.count);
  return controls;
}

static void end_links(builder *b, uint32_t index, edge_list controls) {
  oc_linker_end_node(&b->scope, index);
  if (!controls.count) return;
  oc_node *node = node_at(b, index);
  size_t before = node->input_count + node->capture_count;
  oc_edge *edges = OC_NEW(&b->program->arena, oc_edge, before + controls.count);
  memcpy(edges, node->edges, before * sizeof *edges);
  memcpy(edges + before, controls.items, controls.count * sizeof *edges);
  node->edges = edges;
  node->control_count = (uint32_t)controls.count;
}

static void link_sink(builder *b, const oc_mlir_op *op) {
  oc_edge token = op->operands.count ? find(b, &b->scope, op->operands.items[0], op) : (oc_edge){0};
  if (token.port != OC_NONE || !node_at(b, token.node)->closes_loop ||
      oc_edge_count(node_at(b, token.node)))
    oc_mlir_fail(b->in, op->at, "the token of a NextIteration.Source with no sink expected");
  end_links(b, token.node, begin_links(b, token.node, op, 1));
}

static const oc_graph *add_body(builder *b, oc_fields *fields, const char *name,
                                oc_mlir_region blocks, bool flat) {
  oc_pool *pool = &b->program->pool;
  oc_graph *body = oc_graph_new(b->program, name);
  fill_graph(b->in, body, &b->scope, blocks, flat);
  oc_add_field(pool, b->in->scratch, fields, name, oc_graph_attr(pool, body));
  return body;
}

/* Results whose type the text leaves out have that of the region's. */
static void take_types(builder *b, oc_node *node, const oc_graph *body) {
  oc_declared *declared = (oc_declared *)node->declared;
  for (size_t i = 0; i < node->output_count; i++) {
    if (!declared[i].tensor && body && i < body->outputs.count)
      declared[i] = body->outputs.items[i].declared;
    if (!declared[i].tensor) declared[i].tensor = oc_tensor_unknown(&b->program->pool);
  }
}

/* The branch that ends a first block gives what the later blocks return. */
static void take_results(builder *b, oc_node *node, const oc_graph *body) {
  oc_declared *declared = OC_NEW(&b->program->arena, oc_declared, body->outputs.count);
  const char **names = OC_NEW(&b->program->arena, const char *, body->outputs.count);
  uint16_t count = 0;
  for (; count < body->outputs.count && body->outputs.items[count].edge.port != OC_NONE; count++) {
    declared[count] = body->outputs.items[count].declared;
    names[count] = body->outputs.items[count].name;
  }
  node->declared = declared;
  node->output_names = names;
  node->output_count = count;
}

/* `later` holds the blocks that this op branches to, if it ends the first of several. */
static void link_node(builder *b, uint32_t node, const oc_mlir_op *op, oc_mlir_region later) {
  oc_fields fields = {0};
  const oc_graph *first_body = NULL;
  edge_list controls = begin_links(b, node, op, 0);
  for (size_t i = 0; i < op->regions.count; i++) {
    const char *name = oc_format(b->in->scratch, "region%zu", i + 1);
    const oc_graph *body = add_body(b, &fields, name, op->regions.items[i], false);
    if (!first_body) first_body = body;
  }
  take_types(b, node_at(b, node), first_body);
  if (later.count) {
    const oc_graph *blocks = add_body(b, &fields, "blocks", later, true);
    take_results(b, node_at(b, node), blocks);
  }
  end_links(b, node, controls);
  oc_mlir_describe_node(b->in, node_at(b, node), op, &fields);
}

static void add_output(builder *b, oc_edge edge) {
  const oc_node *node = node_at(b, edge.node);
  oc_terminal output = {.name = node->name, .edge = edge};
  if (edge.port != OC_NONE) {
    if (node->output_names) output.name = node->output_names[edge.port];
    output.declared = declared_at(b->graph, edge);
  }
  *OC_PUSH(&b->program->arena, b->graph->outputs) = output;
}

/* An op that nothing reads is there for its effect, as an assignment is: a control result. */
static void keep_effects(builder *b, uint32_t terminator) {
  size_t count = b->graph->nodes.count;
  bool *read = OC_NEW(b->in->scratch, bool, count);
  for (size_t i = 0; i < b->graph->outputs.count; i++)
    read[b->graph->outputs.items[i].edge.node] = true;
  for (uint32_t i = 0; i < count; i++)
    for (uint32_t j = 0; i != terminator && j < oc_edge_count(node_at(b, i)); j++)
      read[node_at(b, i)->edges[j].node] = true;
  for (uint32_t i = 0; i < count; i++)
    if (!read[i] && i != terminator && oc_is_op(node_at(b, i)))
      add_output(b, (oc_edge){i, OC_NONE});
}

typedef struct placed_op {
  const oc_mlir_op *op;
  uint32_t node;
  bool ends_block;
} placed_op;
typedef OC_LIST(placed_op) placed_ops;

static void add_block(builder *b, const oc_mlir_block *block, placed_ops *ops) {
  add_arguments(b, block);
  for (size_t i = 0; i < block->ops.count; i++) {
    const oc_mlir_op *op = block->ops.items[i];
    uint32_t node = is_sink(op) ? OC_NONE : add_node(b, op);
    *OC_PUSH(b->in->scratch, *ops) = (placed_op){op, node, i + 1 == block->ops.count};
  }
}

/* The graph is the first block, whose last op owns the others as one `flat` graph. */
static void fill_graph(oc_mlir *in, oc_graph *graph, oc_linker *outer, oc_mlir_region blocks,
                       bool flat) {
  builder b = {.in = in, .program = in->program, .graph = graph};
  oc_linker_init(&b.scope, in->program, graph, outer, in->scratch);
  size_t own = flat ? blocks.count : 1;
  oc_mlir_region later = {blocks.items + own, blocks.count - own, 0};
  placed_ops ops = {0};
  for (size_t i = 0; i < own; i++) add_block(&b, &blocks.items[i], &ops);
  uint32_t terminator = OC_NONE, branch = OC_NONE;
  for (const placed_op *p = ops.items; p && p < ops.items + ops.count; p++) {
    if (p->node == OC_NONE) {
      link_sink(&b, p->op);
      continue;
    }
    link_node(&b, p->node, p->op, p->ends_block ? later : (oc_mlir_region){0});
    if (p->ends_block && later.count)
      branch = p->node;
    else if (p->ends_block && !p->op->results.count && !p->op->branches)
      terminator = p->node;
  }
  for (uint32_t i = 0; terminator != OC_NONE && i < node_at(&b, terminator)->input_count; i++)
    add_output(&b, node_at(&b, terminator)->edges[i]);
  for (uint32_t i = 0; branch != OC_NONE && i < node_at(&b, branch)->output_count; i++)
    add_output(&b, (oc_edge){branch, i});
  keep_effects(&b, terminator);
}

void oc_mlir_fill_function(oc_mlir *in, oc_graph *graph, const oc_mlir_region *body) {
  fill_graph(in, graph, NULL, *body, false);
}
