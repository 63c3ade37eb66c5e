#include "script/graph_table/nodes.h"

#include <string.h>

#include "base/suggest.h"
#include "graph/named_nodes.h"
#include "script/graph_table/references.h"
#include "script/graph_table/values.h"
#include "script/keys.h"

static const char *const NODE_KEYS[] = {
    "op",     "name",   "inputs",      "outputs", "attrs",      "domain",        "dialect",
    "opset",  "scope",  "device",      "after",   "calls",      "numbered",      "feed",
    "op_key", "joins",  "closes_loop", "kept",    "inaccurate", "declared_wins", "declared_for",
    "phase",  "origin", "settled",     "stream",  "no_gradient"};

opcost_dialect oc_dialect_field(const oc_table_reader *reader) {
  opcost_dialect dialect = reader->dialect;
  const char *name = oc_text_field(reader, "dialect", oc_dialect_name(dialect));
  if (oc_dialect_parse(&dialect, name)) return dialect;
  oc_suggestion nearest = {.given = name};
  for (opcost_dialect known = 0; oc_is_dialect(known); known++)
    oc_suggest(&nearest, oc_dialect_name(known));
  luaL_error(reader->L, "unknown dialect '%s'%s", name, oc_suggestion_text(&nearest));
  return dialect;
}

/* Interned. False gives NULL, and nil gives `otherwise`. */
static const char *label_field(const oc_table_reader *reader, const char *field,
                               const char *otherwise) {
  lua_State *L = reader->L;
  const char *label = otherwise;
  int type = lua_getfield(L, -1, field);
  if (type == LUA_TSTRING)
    label = oc_intern_string(&reader->program->pool, lua_tostring(L, -1));
  else if (type == LUA_TBOOLEAN && !lua_toboolean(L, -1))
    label = NULL;
  else if (type != LUA_TNIL)
    luaL_error(L, "'%s' must be a string", field);
  lua_pop(L, 1);
  return label;
}

/* An output is a name, or a tensor's table with one. Numbered outputs need no name. */
static void read_outputs(oc_named_op *op, const oc_table_reader *reader, bool numbered) {
  lua_State *L = reader->L;
  oc_arena *arena = &reader->program->arena;
  size_t count = oc_push_list_field(reader, "outputs");
  const char **names = OC_NEW(arena, const char *, count);
  oc_declared *declared = OC_NEW(arena, oc_declared, count);
  for (size_t i = 0; i < count; i++) {
    int type = lua_rawgeti(L, -1, (lua_Integer)i + 1);
    if (type == LUA_TTABLE) declared[i] = oc_read_declared(reader);
    if (numbered)
      names[i] = "";
    else if (type == LUA_TTABLE)
      names[i] = oc_text_field(reader, "name", NULL);
    else if (type == LUA_TSTRING)
      names[i] = oc_program_name(reader->program, lua_tostring(L, -1), lua_rawlen(L, -1));
    else
      luaL_error(L, "'outputs' must list names");
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  op->outputs = names;
  op->declared = declared;
  op->output_count = count;
}

static void make_feed(const oc_table_reader *reader, oc_namespace *names, uint32_t index) {
  oc_program *program = reader->program;
  oc_graph *graph = names->tensors.graph;
  oc_node *node = &graph->nodes.items[index];
  if (graph != program->main || node->output_count != 1)
    luaL_error(reader->L, "node '%s': a feed is in the main graph, and has one output", node->name);
  node->role = OC_FEED;
  *OC_PUSH(&program->arena, graph->inputs) = index;
  *OC_PUSH(&program->arena, program->feeds) = (oc_terminal){.name = node->name, .edge = {index, 0}};
}

static oc_named_op read_op(const oc_table_reader *reader, bool numbered) {
  oc_named_op op = {.name = oc_text_field(reader, "name", ""),
                    .type = oc_text_field(reader, "op", NULL),
                    .domain = oc_text_field(reader, "domain", ""),
                    .dialect = oc_dialect_field(reader)};
  int inherited_opset = op.dialect == reader->dialect ? reader->opset : 0;
  op.opset = (int)oc_integer_field(reader, "opset", inherited_opset);
  read_outputs(&op, reader, numbered);
  return op;
}

oc_new_node oc_read_node_for_edit(oc_table_reader *reader) {
  static const char *const keys[] = {"op",      "name",  "inputs", "outputs", "attrs",     "domain",
                                     "dialect", "opset", "scope",  "device",  "takes_over"};
  lua_State *L = reader->L;
  oc_check_keys(L, -1, "node", keys, OC_COUNT(keys));
  oc_new_node node = {.op = read_op(reader, false)};
  node.attrs = oc_read_attrs(reader, NULL, "attrs");
  node.scope = label_field(reader, "scope", NULL);
  node.device = label_field(reader, "device", NULL);
  node.takes_over = oc_flag_field(reader, "takes_over");

  oc_arena *scratch = &reader->script->scratch;
  node.input_count = oc_push_list_field(reader, "inputs");
  const char **inputs = OC_NEW(scratch, const char *, node.input_count);
  for (size_t i = 0; i < node.input_count; i++) {
    if (lua_rawgeti(L, -1, (lua_Integer)i + 1) != LUA_TSTRING)
      luaL_error(L, "'inputs' must list names");
    inputs[i] = oc_copy_text(scratch, lua_tostring(L, -1), lua_rawlen(L, -1));
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  node.inputs = inputs;
  return node;
}

void oc_add_table_node(const oc_table_reader *reader, oc_namespace *names) {
  oc_check_keys(reader->L, -1, "node", NODE_KEYS, OC_COUNT(NODE_KEYS));
  bool numbered = oc_flag_field(reader, "numbered");
  oc_named_op op = read_op(reader, numbered);
  uint32_t index = oc_build_op(&names->tensors, &op);

  oc_node *node = &names->tensors.graph->nodes.items[index];
  if (numbered) node->output_names = NULL;
  if (!op.output_count) node->declared = NULL;
  node->scope = label_field(reader, "scope", node->scope);
  node->device = label_field(reader, "device", NULL);
  node->joins |= oc_flag_field(reader, "joins");
  node->closes_loop |= oc_flag_field(reader, "closes_loop");
  node->kept = oc_flag_field(reader, "kept");
  node->no_gradient = oc_flag_field(reader, "no_gradient");
  bool is_new = false;
  oc_entry *entry = oc_map_put(&names->nodes, node->name, strlen(node->name), &is_new);
  if (is_new) entry->number = index;
  if (oc_flag_field(reader, "feed")) make_feed(reader, names, index);
}

/* A node while it is being linked. Its graph may grow meanwhile, so it is held by its index. */
typedef struct linking {
  oc_table_reader *reader;
  oc_namespace *names;
  uint32_t index;
  oc_node_extra extra;
} linking;

static oc_node *node_of(const linking *l) {
  return &l->names->tensors.graph->nodes.items[l->index];
}

static _Noreturn void unresolved(const linking *l, const char *name) {
  oc_fail(l->reader->script->guard, OPCOST_ERROR_INPUT, "node '%s': nothing makes its input '%s'",
          node_of(l)->name, name);
}

static void link_inputs(linking *l) {
  const oc_table_reader *reader = l->reader;
  size_t count = oc_push_list_field(reader, "inputs");
  const char **absent = OC_NEW(&reader->script->scratch, const char *, count);
  for (size_t i = 0; i < count; i++) absent[i] = "";
  oc_linker_begin_node(&l->names->tensors, l->index, absent, count);
  const char **port_names = NULL;
  for (size_t i = 0; i < count; i++) {
    oc_terminal source;
    lua_rawgeti(reader->L, -1, (lua_Integer)i + 1);
    if (!oc_read_reference(&source, reader, l->names)) unresolved(l, source.name);
    lua_pop(reader->L, 1);
    if (source.edge.port == OC_NONE) source.edge.port = 0;
    node_of(l)->edges[i] = source.edge;
    if (!source.port_name) continue;
    if (!port_names) port_names = OC_NEW(&reader->program->arena, const char *, count);
    port_names[i] = source.port_name;
  }
  lua_pop(reader->L, 1);
  l->extra.port_names = port_names;
}

static void link_controls(const linking *l) {
  const oc_table_reader *reader = l->reader;
  size_t count = oc_push_list_field(reader, "after");
  if (count) {
    size_t before = oc_edge_count(node_of(l));
    oc_edge *edges = OC_NEW(&reader->program->arena, oc_edge, before + count);
    memcpy(edges, node_of(l)->edges, before * sizeof *edges);
    for (size_t i = 0; i < count; i++) {
      oc_terminal source;
      lua_rawgeti(reader->L, -1, (lua_Integer)i + 1);
      if (!oc_read_node_reference(&source, reader, l->names)) unresolved(l, source.name);
      lua_pop(reader->L, 1);
      edges[before + i] = source.edge;
    }
    node_of(l)->edges = edges;
    node_of(l)->control_count = (uint32_t)count;
  }
  lua_pop(reader->L, 1);
}

static const oc_tensor *const *read_declared_for(const linking *l) {
  const oc_table_reader *reader = l->reader;
  if (!oc_has_field(reader, "declared_for")) return NULL;
  size_t count = oc_push_list_field(reader, "declared_for");
  if (count != node_of(l)->input_count)
    luaL_error(reader->L, "node '%s': 'declared_for' has a tensor for each input",
               node_of(l)->name);
  const oc_tensor **tensors = OC_NEW(&reader->program->arena, const oc_tensor *, count);
  for (size_t i = 0; i < count; i++) {
    oc_push_table_item(reader, i, "declared_for");
    tensors[i] = oc_read_declared(reader).tensor;
    lua_pop(reader->L, 1);
  }
  lua_pop(reader->L, 1);
  return tensors;
}

static void read_extra(linking *l) {
  oc_table_reader *reader = l->reader;
  oc_node_extra *extra = &l->extra;
  if (oc_has_field(reader, "calls")) extra->callee = oc_read_graph_field(reader, l->names, "calls");
  extra->keyed = oc_has_field(reader, "op_key");
  extra->op_key = oc_integer_field(reader, "op_key", 0);
  extra->guess = label_field(reader, "inaccurate", NULL);
  extra->phase = label_field(reader, "phase", NULL);
  extra->origin = label_field(reader, "origin", NULL);
  extra->declared_wins = oc_flag_field(reader, "declared_wins");
  extra->settled = oc_flag_field(reader, "settled");
  extra->stream = label_field(reader, "stream", NULL);
  extra->declared_for = read_declared_for(l);
  if (!oc_extra_is_blank(extra))
    node_of(l)->extra = oc_copy(&reader->program->arena, extra, 1, sizeof *extra);
}

void oc_link_table_node(oc_table_reader *reader, oc_namespace *names, uint32_t index) {
  linking l = {.reader = reader, .names = names, .index = index};
  link_inputs(&l);
  const oc_attr *attrs = oc_read_attrs(reader, names, "attrs");
  node_of(&l)->attrs = attrs;
  read_extra(&l);
  oc_linker_end_node(&names->tensors, index);
  link_controls(&l);
}
