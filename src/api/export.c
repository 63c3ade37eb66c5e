/* A model as a graph table, from which script/graph_table.c makes the same program again. */
#include <string.h>

#include "api/export/names.h"
#include "api/export/values.h"
#include "api/model.h"
#include "opcost_lua.h"

typedef struct exporter {
  oc_document *document;
  lua_State *L;
  oc_arena *arena;
  const oc_program *program;
  opcost_dialect dialect; /* of the nodes that name none */
  int opset;
  uint32_t *positions;    /* by graph: its place in `functions` from 1, or 0 if it is not there */
  oc_map function_counts; /* by name: how many of `functions` have it */
} exporter;

/* A node whose attributes or callee are being written. */
typedef struct owner {
  const exporter *e;
  const oc_graph_names *names;
  const oc_node *node;
} owner;

static void put_graph_fields(const exporter *e, const oc_graph *graph, const owner *by);

static void put_true(const exporter *e, const char *key, bool flag) {
  if (flag) oc_put_flag(e->document, key, true);
}

/* A listed function by its name or position, and any other graph in full. */
static void put_graph(const owner *by, const char *key, const oc_graph *graph) {
  const exporter *e = by->e;
  if (!e->positions[graph->id]) {
    oc_open_object(e->document, key);
    oc_put_text(e->document, "name", graph->name);
    put_true(e, "is_function", graph->is_function);
    put_graph_fields(e, graph, by);
    oc_close_object(e->document);
  } else if (oc_map_find(&e->function_counts, graph->name, strlen(graph->name))->number == 1) {
    oc_put_text(e->document, key, graph->name);
  } else {
    oc_put_integer(e->document, key, e->positions[graph->id]);
  }
}

static void put_graph_attr(void *context, const char *key, const oc_graph *graph) {
  const owner *by = context;
  bool listed = by->e->positions[graph->id] != 0;
  if (listed) oc_open_object(by->e->document, key);
  put_graph(by, listed ? "func" : key, graph);
  if (listed) oc_close_object(by->e->document);
}

static void put_type(const exporter *e, const oc_op_type *type) {
  oc_put_text(e->document, "op", type->name);
  if (*type->domain) oc_put_text(e->document, "domain", type->domain);
  bool foreign = type->dialect != e->dialect;
  if (foreign) oc_put_text(e->document, "dialect", oc_dialect_name(type->dialect));
  if (type->opset && (foreign || type->opset != e->opset))
    oc_put_integer(e->document, "opset", type->opset);
}

static void put_edges(const exporter *e, const oc_graph_names *names, const oc_node *node) {
  oc_open_list(e->document, "inputs");
  for (uint32_t i = 0; i < node->input_count; i++)
    oc_put_reference(e->document, NULL, names, node->edges[i], oc_port_name(node, i));
  oc_close_list(e->document);
  if (!node->control_count) return;
  oc_open_list(e->document, "after");
  for (uint32_t i = oc_use_count(node); i < oc_edge_count(node); i++)
    oc_put_reference(e->document, NULL, names, (oc_edge){node->edges[i].node, OC_NONE}, NULL);
  oc_close_list(e->document);
}

static void put_tensor(const exporter *e, const char *name, const oc_declared *declared) {
  oc_open_object(e->document, NULL);
  oc_put_text(e->document, "name", name);
  oc_put_declared(e->document, declared);
  oc_close_object(e->document);
}

/* `names` is NULL if they are numbered. */
static void put_node_outputs(const exporter *e, const oc_node *node, const char *const *names) {
  put_true(e, "numbered", !names);
  oc_open_list(e->document, "outputs");
  for (uint32_t i = 0; i < node->output_count; i++)
    if (node->declared && node->declared[i].tensor)
      put_tensor(e, names ? names[i] : NULL, &node->declared[i]);
    else if (names)
      oc_put_text(e->document, NULL, names[i]);
    else
      oc_put_flag(e->document, NULL, false);
  oc_close_list(e->document);
}

static void put_extra(const owner *by, const oc_node_extra *extra) {
  const exporter *e = by->e;
  if (extra->callee) put_graph(by, "calls", extra->callee);
  if (extra->keyed) oc_put_integer(e->document, "op_key", extra->op_key);
  oc_put_text(e->document, "inaccurate", extra->guess);
  oc_put_text(e->document, "phase", extra->phase);
  oc_put_text(e->document, "origin", extra->origin);
  put_true(e, "declared_wins", extra->declared_wins);
  put_true(e, "settled", extra->settled);
  oc_put_text(e->document, "stream", extra->stream);
  if (!extra->declared_for) return;
  oc_open_list(e->document, "declared_for");
  for (uint32_t i = 0; i < by->node->input_count; i++)
    put_tensor(e, NULL, &(oc_declared){.tensor = extra->declared_for[i]});
  oc_close_list(e->document);
}

static void put_node(const exporter *e, const oc_graph_names *names, uint32_t index) {
  const oc_node *node = &names->graph->nodes.items[index];
  owner by = {e, names, node};
  oc_open_object(e->document, NULL);
  oc_put_text(e->document, "name", node->name);
  put_type(e, node->type);
  oc_put_text(e->document, "scope", node->scope);
  bool name_implies_scope = strchr(node->name, '/') != NULL;
  if (!node->scope && name_implies_scope) oc_put_flag(e->document, "scope", false);
  oc_put_text(e->document, "device", node->device);
  put_edges(e, names, node);
  put_node_outputs(e, node, names->outputs[index]);
  if (node->attrs && node->attrs->count)
    oc_put_attrs(&(oc_attr_writer){e->document, e->L, put_graph_attr, &by}, "attrs", node->attrs);
  put_true(e, "feed", node->role == OC_FEED);
  put_true(e, "joins", node->joins);
  put_true(e, "closes_loop", node->closes_loop);
  put_true(e, "kept", node->kept);
  put_true(e, "no_gradient", node->no_gradient);
  if (node->extra) put_extra(&by, node->extra);
  oc_close_object(e->document);
}

static void put_source(const exporter *e, const oc_graph_names *names, uint32_t index) {
  const oc_node *node = &names->graph->nodes.items[index];
  oc_open_object(e->document, NULL);
  oc_put_text(e->document, "name", names->outputs[index][0]);
  oc_put_declared(e->document, node->declared);
  oc_put_text(e->document, "scope", node->scope);
  put_true(e, "buffer", node->is_buffer);
  put_true(e, "no_gradient", node->no_gradient);
  oc_close_object(e->document);
}

static void put_sources(const exporter *e, const oc_graph_names *names) {
  const oc_graph *graph = names->graph;
  oc_open_list(e->document, "inputs");
  for (size_t i = 0; i < graph->inputs.count; i++)
    if (!oc_is_op(&graph->nodes.items[graph->inputs.items[i]]))
      put_source(e, names, graph->inputs.items[i]);
  oc_close_list(e->document);
  oc_open_list(e->document, "weights");
  for (uint32_t i = 0; i < graph->nodes.count; i++)
    if (graph->nodes.items[i].role == OC_WEIGHT) put_source(e, names, i);
  oc_close_list(e->document);
}

static void put_captures(const exporter *e, const oc_graph_names *names, const owner *by) {
  const oc_graph *graph = names->graph;
  if (!by || !graph->captures.count) return;
  oc_open_list(e->document, "captures");
  for (size_t i = 0; i < graph->captures.count; i++) {
    oc_capture capture = graph->captures.items[i];
    oc_edge edge = {OC_NONE, 0};
    if (capture.owner_edge < oc_use_count(by->node)) edge = by->node->edges[capture.owner_edge];
    oc_open_object(e->document, NULL);
    oc_put_text(e->document, "name", names->outputs[capture.node][0]);
    oc_put_reference(e->document, "from", by->names, edge, NULL);
    oc_put_declared(e->document, graph->nodes.items[capture.node].declared);
    oc_close_object(e->document);
  }
  oc_close_list(e->document);
}

static void put_terminal(const exporter *e, const oc_graph_names *names, const oc_terminal *it) {
  const char *tensor_name = oc_edge_name(names, it->edge);
  const char *name = it->name ? it->name : tensor_name;
  bool found_by_name =
      oc_has_plain_reference(names, it->edge, it->port_name) && strcmp(name, tensor_name) == 0;
  if (found_by_name && !it->declared.tensor) {
    oc_put_text(e->document, NULL, name);
    return;
  }
  oc_open_object(e->document, NULL);
  oc_put_text(e->document, "name", name);
  if (!found_by_name) oc_put_reference(e->document, "from", names, it->edge, it->port_name);
  oc_put_declared(e->document, &it->declared);
  oc_close_object(e->document);
}

/* Whether they are just the inputs, under their own names. */
static bool has_plain_feeds(const oc_program *program) {
  const oc_graph *main = program->main;
  if (program->feeds.count != main->inputs.count) return false;
  for (size_t i = 0; i < main->inputs.count; i++) {
    const oc_terminal *feed = &program->feeds.items[i];
    if (feed->edge.node != main->inputs.items[i]) return false;
    if (strcmp(feed->name, main->nodes.items[feed->edge.node].name) != 0) return false;
  }
  return true;
}

static void put_terminals(const exporter *e, const char *key, const oc_graph_names *names,
                          const oc_terminal *terminals, size_t count) {
  oc_open_list(e->document, key);
  for (size_t i = 0; i < count; i++) put_terminal(e, names, &terminals[i]);
  oc_close_list(e->document);
}

static void put_graph_fields(const exporter *e, const oc_graph *graph, const owner *by) {
  const oc_program *program = e->program;
  oc_graph_names names = oc_name_graph(e->arena, graph);
  put_sources(e, &names);
  put_captures(e, &names, by);
  oc_open_list(e->document, "nodes");
  for (uint32_t i = 0; i < graph->nodes.count; i++)
    if (oc_is_op(&graph->nodes.items[i])) put_node(e, &names, i);
  oc_close_list(e->document);
  put_terminals(e, "outputs", &names, graph->outputs.items, graph->outputs.count);
  if (graph == program->main && !has_plain_feeds(program))
    put_terminals(e, "feeds", &names, program->feeds.items, program->feeds.count);
}

/* A function that captures tensors belongs to one node, and is written there. */
static uint32_t number_functions(exporter *e) {
  uint32_t count = 0;
  for (size_t i = 0; i < e->program->graphs.count; i++) {
    const oc_graph *graph = e->program->graphs.items[i];
    if (!graph->is_function || graph->captures.count) continue;
    e->positions[i] = ++count;
    oc_map_put(&e->function_counts, graph->name, strlen(graph->name), NULL)->number++;
  }
  return count;
}

static void put_functions(const exporter *e) {
  oc_open_list(e->document, "functions");
  for (size_t i = 0; i < e->program->graphs.count; i++) {
    const oc_graph *graph = e->program->graphs.items[i];
    if (!e->positions[i]) continue;
    oc_open_object(e->document, NULL);
    oc_put_text(e->document, "name", graph->name);
    if (graph == e->program->main)
      oc_put_flag(e->document, "is_main", true);
    else
      put_graph_fields(e, graph, NULL);
    oc_close_object(e->document);
  }
  oc_close_list(e->document);
}

static void put_modules(oc_document *document, const oc_map *modules) {
  if (!modules->entries.count) return;
  oc_open_list(document, "modules");
  for (size_t i = 0; i < modules->entries.count; i++) {
    oc_open_object(document, NULL);
    oc_put_text(document, "scope", modules->entries.items[i]->key);
    oc_put_text(document, "class", modules->entries.items[i]->constant);
    oc_close_object(document);
  }
  oc_close_list(document);
}

/* The first op of its dialect's own domain gives the defaults. */
static void choose_defaults(exporter *e) {
  const oc_op_type *usual = oc_usual_type(e->program);
  if (!usual) return;
  e->dialect = usual->dialect;
  e->opset = usual->opset;
}

/* The program that an estimate is of. */
static const oc_program *rewritten_program(opcost_model *model) {
  const oc_program *program = oc_current_program(model);
  if (!model->bindings->rewrites && !program->trace) return program;
  return oc_analyse_model(model)->rewritten.bindings->program;
}

static void write_graph(oc_document *document, const oc_query *query) {
  oc_script *script = query->engine->script;
  const oc_program *program = rewritten_program(query->model);
  if (program->records)
    oc_fail(script->guard, OPCOST_ERROR_ARGUMENT, "%s: op records are no graph", program->name);
  oc_lift_memory_limit(script);
  exporter e = {.document = document,
                .L = script->L,
                .arena = query->arena,
                .program = program,
                .positions = OC_NEW(query->arena, uint32_t, program->graphs.count),
                .function_counts = {.arena = query->arena}};
  choose_defaults(&e);
  oc_open_object(document, NULL);
  oc_put_text(document, "name", program->name);
  oc_put_text(document, "dialect", oc_dialect_name(e.dialect));
  if (e.opset) oc_put_integer(document, "opset", e.opset);
  put_true(&e, "typed", program->typed);
  oc_put_text(document, "needs_fetch", program->needs_fetch);
  put_modules(document, &query->model->version->original->modules);
  if (number_functions(&e)) put_functions(&e);
  put_graph_fields(&e, program->main, NULL);
  oc_close_object(document);
}

opcost_status opcost_model_graph_json(const char **out, opcost_model *model) {
  oc_query query = {.engine = model->engine, .model = model};
  return oc_document_json(out, &query, write_graph);
}

opcost_status opcost_lua_push_graph(lua_State *L, opcost_model *model) {
  oc_query query = {.engine = model->engine, .model = model};
  return oc_document_push(L, &query, write_graph);
}
