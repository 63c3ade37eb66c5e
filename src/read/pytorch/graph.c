#include "read/pytorch/graph.h"

#include <string.h>

#include "read/common/bytes.h"
#include "read/common/graphs.h"
#include "read/pytorch/arguments.h"
#include "read/pytorch/scope.h"
#include "read/pytorch/values.h"

static const char OP_PREFIX[] = "torch.ops.";

/* Arithmetic on sizes and checks of them, which start no kernel. Their results are recorded as
 * formulas. */
static const char *const size_ops[] = {
    "_operator.",
    "math.",
    "torch.sym_",
    "torch._sym_",
    "torch.ops.aten.sym_",
    "torch.ops.aten._assert_scalar.",
    "torch.ops.aten._assert_tensor_metadata.",
};

static bool is_size_op(const char *target) {
  for (size_t i = 0; i < OC_COUNT(size_ops); i++)
    if (oc_has_prefix(target, size_ops[i])) return true;
  return false;
}

oc_pt2_graph oc_pt2_start_graph(oc_pt2_reader *reader, const char *name, const oc_json *json,
                                int depth) {
  oc_pt2_graph in = {reader, oc_start_graph(reader->program, name, depth), .depth = depth};
  size_t inputs = oc_json_get(reader->guard, json, "inputs", OC_JSON_ARRAY)->count;
  size_t nodes = oc_json_get(reader->guard, json, "nodes", OC_JSON_ARRAY)->count;
  oc_expect_nodes(reader->program, in.graph, inputs + nodes);
  oc_pt2_list_values(&in, json);
  return in;
}

uint32_t oc_pt2_add_source(oc_pt2_graph *in, oc_role role, const char *name) {
  oc_program *program = in->reader->program;
  oc_pt2_value *value = oc_pt2_value_named(in, name);
  oc_declared declared = oc_pt2_declare(in->reader, value);
  value->edge.node =
      oc_graph_add_source(program, in->graph, role, oc_keep_name(program, name), declared);
  return value->edge.node;
}

void oc_pt2_add_result(oc_pt2_graph *in, const char *name) {
  oc_terminal result = {.name = "", .edge = {OC_NONE, 0}};
  const oc_pt2_value *value = name ? oc_pt2_value_named(in, name) : NULL;
  if (value && value->scalar_type == OC_UNKNOWN) {
    if (value->edge.node == OC_NONE)
      oc_fail(in->reader->guard, OPCOST_ERROR_INPUT, "no node makes the output '%.200s'", name);
    result.name = oc_keep_name(in->reader->program, name);
    result.edge = value->edge;
    result.declared = oc_pt2_declare(in->reader, value);
  }
  *OC_PUSH(&in->reader->program->arena, in->graph->outputs) = result;
}

void oc_pt2_keep_unread_nodes(const oc_pt2_graph *in) {
  oc_graph *graph = in->graph;
  oc_node *nodes = graph->nodes.items;
  for (size_t i = 0; i < graph->nodes.count; i++) {
    nodes[i].kept = oc_is_op(&nodes[i]);
    for (uint32_t k = 0; k < nodes[i].input_count; k++)
      if (nodes[i].edges[k].node != OC_NONE) nodes[nodes[i].edges[k].node].kept = false;
  }
  for (size_t i = 0; i < graph->outputs.count; i++) {
    uint32_t producer = graph->outputs.items[i].edge.node;
    if (producer != OC_NONE) nodes[producer].kept = false;
  }
}

/* ---- Nested graphs ---- */

static void add_parameter(oc_pt2_graph *in, const char *name) {
  oc_program *program = in->reader->program;
  uint32_t node = name ? oc_pt2_add_source(in, OC_INPUT, name)
                       : oc_graph_add_source(program, in->graph, OC_INPUT, "", (oc_declared){0});
  *OC_PUSH(&program->arena, in->graph->inputs) = node;
}

static const oc_graph *read_nested_graph(const oc_pt2_arguments *owner, const oc_json *argument) {
  oc_pt2_reader *reader = owner->in->reader;
  const char *name = oc_json_get(reader->guard, argument, "name", OC_JSON_STRING)->string;
  const oc_json *json = oc_json_get(reader->guard, argument, "graph", OC_JSON_OBJECT);
  const oc_json *inputs = oc_json_get(reader->guard, json, "inputs", OC_JSON_ARRAY);
  const oc_json *outputs = oc_json_get(reader->guard, json, "outputs", OC_JSON_ARRAY);

  oc_pt2_graph in = oc_pt2_start_graph(reader, name, json, owner->in->depth + 1);
  in.scope = owner->scope;
  in.no_gradient = owner->no_gradient;
  for (uint32_t i = 0; i < inputs->count; i++)
    add_parameter(&in, oc_pt2_name_in(&inputs->items[i]));
  oc_pt2_read_nodes(&in, json);
  for (uint32_t i = 0; i < outputs->count; i++)
    oc_pt2_add_result(&in, oc_pt2_name_in(&outputs->items[i]));
  oc_pt2_keep_unread_nodes(&in);
  return in.graph;
}

/* ---- Nodes ---- */

typedef OC_LIST(const char *) name_list;

typedef struct node_reading {
  oc_pt2_graph *in;
  const oc_json *json;
  const char *target, *name;
  name_list outputs; /* NULL for one that is None */
} node_reading;

/* Lists are flattened. */
static void list_outputs(node_reading *job, const oc_json *json) {
  bool wraps_list = json->count == 1 && json->items->kind == OC_JSON_ARRAY;
  if (json->kind == OC_JSON_ARRAY || wraps_list)
    for (uint32_t i = 0; i < json->count; i++) list_outputs(job, &json->items[i]);
  else
    *OC_PUSH(job->in->reader->scratch, job->outputs) = oc_pt2_name_in(json);
}

/* From "torch.ops.NAMESPACE.NAME.OVERLOAD". A higher-order op has no overload. */
static const oc_op_type *read_target(oc_pt2_arguments *arguments, const char *target) {
  oc_pt2_reader *reader = arguments->in->reader;
  oc_pool *pool = &reader->program->pool;
  if (oc_has_prefix(target, OP_PREFIX)) target += strlen(OP_PREFIX);
  char *overload = oc_copy_text(reader->scratch, target, strlen(target));
  const char *space = strchr(overload, '.') ? strsep(&overload, ".") : "";
  const char *name = strsep(&overload, ".");
  if (overload && strcmp(overload, "default") != 0)
    oc_add_field(pool, reader->scratch, &arguments->attrs, "_overload",
                 oc_attr_string(pool, overload));
  const char *domain = oc_dialect_domain(OPCOST_ATEN, space);
  return oc_op_type_intern(reader->program, OPCOST_ATEN, domain, name, 0);
}

/* The node is the next that its graph gets. */
static void define_outputs(oc_node *node, const node_reading *job) {
  oc_pt2_graph *in = job->in;
  oc_arena *arena = &in->reader->program->arena;
  size_t count = job->outputs.count;
  if (count > OC_MAX_OPERANDS)
    oc_fail(arena->guard, OPCOST_ERROR_LIMIT, "it has %zu outputs, past the limit of %d", count,
            OC_MAX_OPERANDS);
  const char **names = OC_NEW(arena, const char *, count);
  oc_declared *declared = OC_NEW(arena, oc_declared, count);
  for (uint32_t port = 0; port < count; port++) {
    const char *name = job->outputs.items[port];
    names[port] = oc_keep_name(in->reader->program, oc_or_empty(name));
    if (!name) continue;
    oc_pt2_value *value = oc_pt2_value_named(in, name);
    value->edge = (oc_edge){(uint32_t)in->graph->nodes.count, port};
    declared[port] = oc_pt2_declare(in->reader, value);
  }
  node->output_names = names;
  node->declared = declared;
  node->output_count = (uint16_t)count;
}

/* Whether the graphs of a node run under no_grad. One op switches that, by its first argument. */
static bool bodies_have_no_gradient(const node_reading *job, const oc_json *inputs) {
  bool switches = strcmp(job->target, "torch.ops.higher_order.wrap_with_set_grad_enabled") == 0;
  if (!switches || inputs->count == 0) return job->in->no_gradient;
  const oc_json *first = oc_json_find(inputs->items, "arg", OC_JSON_OBJECT);
  const oc_json *enabled = oc_json_find(first, "as_bool", OC_JSON_BOOLEAN);
  return enabled && !enabled->integer;
}

static void read_node(void *argument) {
  const node_reading *job = argument;
  oc_pt2_graph *in = job->in;
  oc_program *program = in->reader->program;
  oc_node node = {.name = oc_keep_name(program, job->name), .scope = oc_pt2_scope(in, job->json)};
  oc_pt2_arguments arguments = {.in = in, .read_graph = read_nested_graph, .scope = node.scope};
  node.type = read_target(&arguments, job->target);
  const oc_json *inputs = oc_json_get(in->reader->guard, job->json, "inputs", OC_JSON_ARRAY);
  node.no_gradient = in->no_gradient;
  arguments.no_gradient = bodies_have_no_gradient(job, inputs);
  oc_pt2_read_arguments(&arguments, inputs);
  node.attrs = oc_table_or_null(&program->pool, &arguments.attrs);
  node.input_count = (uint32_t)arguments.inputs.count;
  node.edges = oc_copy(&program->arena, arguments.inputs.items, node.input_count, sizeof(oc_edge));
  define_outputs(&node, job);
  oc_graph_add(program, in->graph, &node);
}

/* Older files name only the outputs. */
static const char *node_name(const node_reading *job, uint32_t index) {
  const oc_json *name = oc_json_find(job->json, "name", OC_JSON_STRING);
  if (name) return name->string;
  if (job->outputs.count && job->outputs.items[0]) return job->outputs.items[0];
  return oc_format(job->in->reader->scratch, "node_%u", index);
}

void oc_pt2_read_nodes(oc_pt2_graph *in, const oc_json *json) {
  oc_guard *guard = in->reader->guard;
  const oc_json *nodes = oc_json_get(guard, json, "nodes", OC_JSON_ARRAY);
  node_reading job = {.in = in};
  for (uint32_t i = 0; i < nodes->count; i++) {
    job.json = &nodes->items[i];
    job.target = oc_json_get(guard, job.json, "target", OC_JSON_STRING)->string;
    if (is_size_op(job.target)) continue;
    job.outputs.count = 0;
    list_outputs(&job, oc_json_get(guard, job.json, "outputs", OC_JSON_ARRAY));
    job.name = node_name(&job, i);
    if (oc_try(guard, read_node, &job) != OPCOST_OK)
      oc_fail_within(guard, "node '%.200s': ", job.name);
  }
}
