#include "script/graph_table.h"

#include <string.h>

#include "graph/modules.h"
#include "graph/named_nodes.h"
#include "graph/order.h"
#include "script/graph_table/nodes.h"
#include "script/graph_table/references.h"
#include "script/graph_table/values.h"
#include "script/keys.h"

static const char *const GRAPH_KEYS[] = {
    "name",     "dialect", "opset", "inputs",      "weights",     "nodes",   "outputs", "functions",
    "captures", "feeds",   "typed", "needs_fetch", "is_function", "is_main", "modules"};

static void read_sources(const oc_table_reader *reader, oc_namespace *names, const char *field,
                         oc_role role) {
  size_t count = oc_push_list_field(reader, field);
  for (size_t i = 0; i < count; i++) {
    oc_push_table_item(reader, i, field);
    const char *name = oc_text_field(reader, "name", NULL);
    oc_build_source(&names->tensors, role, name, oc_read_declared(reader));
    oc_graph *graph = names->tensors.graph;
    oc_node *source = &graph->nodes.items[graph->nodes.count - 1];
    const char *scope = oc_text_field(reader, "scope", "");
    if (*scope) source->scope = oc_intern_string(&reader->program->pool, scope);
    source->is_buffer = oc_flag_field(reader, "buffer");
    source->no_gradient = oc_flag_field(reader, "no_gradient");
    lua_pop(reader->L, 1);
  }
  lua_pop(reader->L, 1);
}

/* An output, a feed or a capture: a name, or a tensor's table with its `name` and perhaps the
 * reference that it comes `from`. */
static oc_terminal read_terminal(const oc_table_reader *reader, oc_namespace *names,
                                 const char *what) {
  lua_State *L = reader->L;
  bool is_table = lua_istable(L, -1);
  if (is_table && oc_has_field(reader, "from"))
    lua_getfield(L, -1, "from");
  else
    lua_pushvalue(L, -1);
  oc_terminal terminal;
  if (!oc_read_reference(&terminal, reader, names))
    oc_fail(reader->script->guard, OPCOST_ERROR_INPUT, "nothing makes the %s '%s'", what,
            terminal.name);
  lua_pop(L, 1);
  if (!is_table) return terminal;
  terminal.name = oc_text_field(reader, "name", NULL);
  terminal.declared = oc_read_declared(reader);
  return terminal;
}

static void add_capture(const oc_table_reader *reader, oc_namespace *names) {
  oc_linker *outer = &names->outer->tensors;
  oc_graph *graph = names->tensors.graph;
  oc_terminal source = read_terminal(reader, names->outer, "captured tensor");
  if (source.edge.port == OC_NONE) source.edge.port = 0;
  uint32_t node =
      oc_graph_add_source(reader->program, graph, OC_INPUT, source.name, source.declared);
  uint32_t owner_edge = outer->linked_inputs + (uint32_t)outer->captured.count;
  *OC_PUSH(&reader->program->arena, graph->captures) = (oc_capture){node, owner_edge};
  *OC_PUSH(outer->names.arena, outer->captured) = source.edge;
  if (!oc_linker_define(&names->tensors, source.name, (oc_edge){node, 0}))
    oc_fail(reader->script->guard, OPCOST_ERROR_INPUT, "two tensors are called '%s'", source.name);
}

static void read_captures(const oc_table_reader *reader, oc_namespace *names) {
  size_t count = oc_push_list_field(reader, "captures");
  if (count && !names->outer)
    oc_fail(reader->script->guard, OPCOST_ERROR_INPUT, "only a body has 'captures'");
  for (size_t i = 0; i < count; i++) {
    oc_push_table_item(reader, i, "captures");
    add_capture(reader, names);
    lua_pop(reader->L, 1);
  }
  lua_pop(reader->L, 1);
}

static void read_nodes(oc_table_reader *reader, oc_namespace *names) {
  names->first_node = (uint32_t)names->tensors.graph->nodes.count;
  names->node_count = oc_push_list_field(reader, "nodes");
  for (size_t i = 0; i < names->node_count; i++) {
    oc_push_table_item(reader, i, "nodes");
    oc_add_table_node(reader, names);
    lua_pop(reader->L, 1);
  }
  for (size_t i = 0; i < names->node_count; i++) {
    oc_push_table_item(reader, i, "nodes");
    oc_link_table_node(reader, names, names->first_node + (uint32_t)i);
    lua_pop(reader->L, 1);
  }
  lua_pop(reader->L, 1);
}

static void read_outputs(const oc_table_reader *reader, oc_namespace *names) {
  bool has_control = false;
  size_t count = oc_push_list_field(reader, "outputs");
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(reader->L, -1, (lua_Integer)i + 1);
    oc_terminal output = read_terminal(reader, names, "output");
    lua_pop(reader->L, 1);
    bool is_control = output.edge.port == OC_NONE;
    if (has_control && !is_control && names->tensors.graph != reader->program->main)
      luaL_error(reader->L, "the output '%s' must come before those that are nodes", output.name);
    has_control |= is_control;
    *OC_PUSH(&reader->program->arena, names->tensors.graph->outputs) = output;
  }
  lua_pop(reader->L, 1);
}

/* The names by which the inputs are bound, in the place of the inputs' own. */
static void read_feeds(const oc_table_reader *reader, oc_namespace *names) {
  oc_program *program = reader->program;
  program->feeds.count = 0;
  size_t count = oc_push_list_field(reader, "feeds");
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(reader->L, -1, (lua_Integer)i + 1);
    oc_terminal feed = read_terminal(reader, names, "feed");
    lua_pop(reader->L, 1);
    if (feed.edge.node == OC_NONE) luaL_error(reader->L, "a feed cannot be absent");
    *OC_PUSH(&program->arena, program->feeds) = feed;
  }
  lua_pop(reader->L, 1);
}

static void init_names(oc_namespace *names, const oc_table_reader *reader, oc_graph *graph,
                       oc_namespace *outer) {
  oc_arena *scratch = &reader->script->scratch;
  *names = (oc_namespace){.nodes = {.arena = scratch}, .outer = outer};
  oc_linker_init(&names->tensors, reader->program, graph, outer ? &outer->tensors : NULL, scratch);
}

static void fill_graph(oc_table_reader *reader, oc_graph *graph, oc_namespace *outer) {
  oc_check_keys(reader->L, -1, "graph", GRAPH_KEYS, OC_COUNT(GRAPH_KEYS));
  oc_namespace names;
  init_names(&names, reader, graph, outer);
  read_sources(reader, &names, "inputs", OC_INPUT);
  read_sources(reader, &names, "weights", OC_WEIGHT);
  read_captures(reader, &names);
  read_nodes(reader, &names);
  read_outputs(reader, &names);
  if (graph == reader->program->main && oc_has_field(reader, "feeds")) read_feeds(reader, &names);
}

static oc_graph *read_body(oc_table_reader *reader, oc_namespace *outer) {
  if (++reader->body_depth > OC_MAX_GRAPH_DEPTH + 1)
    luaL_error(reader->L, "attributes nest too deeply");
  luaL_checkstack(reader->L, LUA_MINSTACK, NULL);
  oc_graph *graph = oc_graph_new(reader->program, oc_text_field(reader, "name", "body"));
  graph->is_function = oc_flag_field(reader, "is_function");
  fill_graph(reader, graph, outer);
  reader->body_depth--;
  return graph;
}

static oc_table_reader new_reader(oc_script *script, oc_program *program) {
  return (oc_table_reader){.L = script->L,
                           .script = script,
                           .program = program,
                           .dialect = OPCOST_ONNX,
                           .function_names = {.arena = &script->scratch},
                           .read_body = read_body};
}

const oc_attr *oc_attrs_in_field(oc_script *script, oc_program *program, const char *field) {
  oc_table_reader reader = new_reader(script, program);
  return oc_read_attrs(&reader, NULL, field);
}

oc_new_node oc_read_new_node(oc_script *script, oc_program *parts) {
  oc_table_reader reader = new_reader(script, parts);
  const oc_op_type *usual = oc_usual_type(parts);
  if (usual) {
    reader.dialect = usual->dialect;
    reader.opset = usual->opset;
  }
  return oc_read_node_for_edit(&reader);
}

oc_declared oc_read_new_weight(const char **name, oc_script *script, oc_program *parts) {
  static const char *const keys[] = {"name", "dtype", "shape", "strides", "value"};
  oc_table_reader reader = new_reader(script, parts);
  oc_check_keys(reader.L, -1, "weight", keys, OC_COUNT(keys));
  *name = oc_text_field(&reader, "name", NULL);
  return oc_read_declared(&reader);
}

/* Makes every function, still empty, since any may call any other. */
static void declare_functions(oc_table_reader *reader) {
  size_t count = oc_push_list_field(reader, "functions");
  for (size_t i = 0; i < count; i++) {
    oc_push_table_item(reader, i, "functions");
    oc_graph *graph = oc_graph_new(reader->program, oc_text_field(reader, "name", NULL));
    graph->is_function = true;
    if (oc_flag_field(reader, "is_main")) reader->program->main = graph;
    *OC_PUSH(&reader->script->scratch, reader->functions) = graph;
    oc_map_put(&reader->function_names, graph->name, strlen(graph->name), NULL)->constant = graph;
    lua_pop(reader->L, 1);
  }
  lua_pop(reader->L, 1);
}

static bool lists_main(const oc_table_reader *reader) {
  bool found = false;
  size_t count = oc_push_list_field(reader, "functions");
  for (size_t i = 0; i < count; i++) {
    oc_push_table_item(reader, i, "functions");
    found |= oc_flag_field(reader, "is_main");
    lua_pop(reader->L, 1);
  }
  lua_pop(reader->L, 1);
  return found;
}

static void fill_functions(oc_table_reader *reader) {
  oc_push_list_field(reader, "functions");
  for (size_t i = 0; i < reader->functions.count; i++) {
    if (reader->functions.items[i] == reader->program->main) continue;
    oc_push_table_item(reader, i, "functions");
    fill_graph(reader, reader->functions.items[i], NULL);
    lua_pop(reader->L, 1);
  }
  lua_pop(reader->L, 1);
}

static void read_modules(const oc_table_reader *reader) {
  size_t count = oc_push_list_field(reader, "modules");
  for (size_t i = 0; i < count; i++) {
    oc_push_table_item(reader, i, "modules");
    const char *scope = oc_text_field(reader, "scope", NULL);
    const char *class_name = oc_text_field(reader, "class", NULL);
    oc_program_add_module(reader->program, scope, strlen(scope), class_name, strlen(class_name));
    lua_pop(reader->L, 1);
  }
  lua_pop(reader->L, 1);
}

void oc_read_graph_table(oc_script *script, oc_program *program) {
  oc_table_reader reader = new_reader(script, program);
  reader.dialect = oc_dialect_field(&reader);
  reader.opset = (int)oc_integer_field(&reader, "opset", 0);
  program->format = "graph";
  program->typed = oc_flag_field(&reader, "typed");
  if (oc_has_field(&reader, "needs_fetch"))
    program->needs_fetch = oc_text_field(&reader, "needs_fetch", NULL);
  if (!lists_main(&reader))
    program->main = oc_graph_new(program, oc_text_field(&reader, "name", "main"));
  read_modules(&reader);
  declare_functions(&reader);
  fill_functions(&reader);
  fill_graph(&reader, program->main, NULL);
  oc_program_finish(program);
}
