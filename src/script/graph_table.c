#include "script/graph_table.h"

#include <string.h>

#include "graph/named_nodes.h"
#include "graph/order.h"
#include "script/description.h"
#include "script/fields.h"

typedef struct describer {
  lua_State *L;
  oc_script *script;
  oc_program *program;
  opcost_dialect dialect;
  int opset, depth;
} describer;

/* Each of these reads a field of the table at the top of the stack. */
static const char *text_field(const describer *d, const char *field, const char *otherwise) {
  size_t length = 0;
  int type = lua_getfield(d->L, -1, field);
  if (type != LUA_TSTRING && (type != LUA_TNIL || !otherwise))
    luaL_error(d->L, "'%s' must be a string", field);
  const char *text = lua_tolstring(d->L, -1, &length);
  text = text ? oc_program_name(d->program, text, length) : otherwise;
  lua_pop(d->L, 1);
  return text;
}

/* Pushes the list, which is empty if it is left out, and returns its length. */
static size_t push_list(const describer *d, const char *field) {
  int type = lua_getfield(d->L, -1, field);
  if (type != LUA_TNIL && type != LUA_TTABLE) luaL_error(d->L, "'%s' must be a list", field);
  return type == LUA_TNIL ? 0 : lua_rawlen(d->L, -1);
}

static void push_item(const describer *d, size_t index, const char *of) {
  if (lua_rawgeti(d->L, -1, (lua_Integer)index + 1) != LUA_TTABLE)
    luaL_error(d->L, "each of '%s' must be a table", of);
}

static const char **names_field(const describer *d, const char *field, size_t *count) {
  *count = push_list(d, field);
  const char **names = OC_NEW(&d->program->arena, const char *, *count);
  for (size_t i = 0; i < *count; lua_pop(d->L, 1), i++) {
    int type = lua_rawgeti(d->L, -1, (lua_Integer)i + 1);
    if (type != LUA_TSTRING && type != LUA_TTABLE) luaL_error(d->L, "'%s' must list names", field);
    names[i] = type == LUA_TTABLE
                   ? text_field(d, "name", NULL)
                   : oc_program_name(d->program, lua_tostring(d->L, -1), lua_rawlen(d->L, -1));
  }
  lua_pop(d->L, 1);
  return names;
}

/* The tensor at the top of the stack, whose dims may be names. */
static oc_declared declared_tensor(const describer *d) {
  lua_State *L = d->L;
  int original = lua_gettop(L);
  size_t rank = push_list(d, "shape");
  const char **names = OC_NEW(&d->program->arena, const char *, rank);
  lua_newtable(L);
  for (lua_pushnil(L); lua_next(L, original); lua_settable(L, -4)) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
  }
  lua_newtable(L);
  for (size_t i = 0; i < rank; oc_append(L), i++) {
    if (lua_rawgeti(L, original + 1, (lua_Integer)i + 1) != LUA_TSTRING) continue;
    names[i] = oc_intern_string(&d->program->pool, lua_tostring(L, -1));
    lua_pop(L, 1);
    lua_pushinteger(L, OC_UNKNOWN_DIM);
  }
  if (lua_isnil(L, original + 1))
    lua_pop(L, 1);
  else
    lua_setfield(L, -2, "shape");
  const oc_tensor *tensor = oc_check_tensor(d->script, &d->program->pool, -1);
  lua_settop(L, original);
  return (oc_declared){oc_tensor_anonymous(&d->program->pool, tensor), names};
}

static oc_graph *describe_graph(describer *d, oc_linker *outer);

static bool has_field(lua_State *L, const char *field) {
  bool found = lua_getfield(L, -1, field) != LUA_TNIL;
  lua_pop(L, 1);
  return found;
}

static const oc_attr *describe_attr(describer *d, oc_linker *scope);

static oc_attr describe_table(describer *d, oc_linker *scope) {
  lua_State *L = d->L;
  if (has_field(L, "nodes")) return (oc_attr){OC_ATTR_GRAPH, .graph = describe_graph(d, scope)};
  if (has_field(L, "dtype") || has_field(L, "shape"))
    return (oc_attr){OC_ATTR_TENSOR, .tensor = declared_tensor(d).tensor};
  size_t count = lua_rawlen(L, -1);
  const oc_attr **items = OC_NEW(&d->script->scratch, const oc_attr *, count);
  for (size_t i = 0; i < count; lua_pop(L, 1), i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    items[i] = describe_attr(d, scope);
  }
  return (oc_attr){OC_ATTR_LIST, count, .items = items};
}

static const oc_attr *describe_attr(describer *d, oc_linker *scope) {
  lua_State *L = d->L;
  oc_attr attr = {OC_ATTR_BOOLEAN, .integer = lua_toboolean(L, -1)};
  if (++d->depth > 2 * OC_MAX_GRAPH_DEPTH) luaL_error(L, "attributes nest too deeply");
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (lua_isinteger(L, -1))
    attr = (oc_attr){OC_ATTR_INTEGER, .integer = lua_tointeger(L, -1)};
  else if (lua_type(L, -1) == LUA_TNUMBER)
    attr = (oc_attr){OC_ATTR_REAL, .real = lua_tonumber(L, -1)};
  else if (lua_isstring(L, -1))
    attr = (oc_attr){OC_ATTR_TEXT, lua_rawlen(L, -1), .text = lua_tostring(L, -1)};
  else if (lua_istable(L, -1))
    attr = describe_table(d, scope);
  else if (!lua_isboolean(L, -1))
    luaL_error(L, "an attribute cannot be a %s", luaL_typename(L, -1));
  d->depth--;
  return oc_attr_intern(&d->program->pool, &attr);
}

static const oc_attr *describe_attrs(describer *d, oc_linker *scope, const char *holder) {
  lua_State *L = d->L;
  OC_LIST(oc_field) fields = {0};
  push_list(d, holder);
  if (lua_istable(L, -1))
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
      if (lua_type(L, -2) != LUA_TSTRING) luaL_error(L, "'attrs' must be a table by name");
      oc_field field = {oc_intern_string(&d->program->pool, lua_tostring(L, -2)),
                        describe_attr(d, scope)};
      *OC_PUSH(&d->script->scratch, fields) = field;
    }
  lua_pop(L, 1);
  return oc_attr_table(&d->program->pool, fields.items, fields.count);
}

const oc_attr *oc_attrs_in_field(oc_script *script, oc_program *program, const char *field) {
  return describe_attrs(&(describer){.L = script->L, .script = script, .program = program}, NULL,
                        field);
}

static void describe_sources(const describer *d, oc_linker *scope, const char *field,
                             oc_role role) {
  for (size_t i = 0, count = push_list(d, field); i < count; lua_pop(d->L, 1), i++) {
    push_item(d, i, field);
    oc_build_source(scope, role, text_field(d, "name", NULL), declared_tensor(d));
  }
  lua_pop(d->L, 1);
}

/* Of outputs that are given as tensors, not as bare names. */
static const oc_declared *declared_outputs(const describer *d) {
  size_t count = push_list(d, "outputs");
  oc_declared *declared = OC_NEW(&d->program->arena, oc_declared, count);
  for (size_t i = 0; i < count; lua_pop(d->L, 1), i++)
    if (lua_rawgeti(d->L, -1, (lua_Integer)i + 1) == LUA_TTABLE) declared[i] = declared_tensor(d);
  lua_pop(d->L, 1);
  return declared;
}

static void describe_node(const describer *d, oc_linker *scope) {
  oc_named_op op = {.name = text_field(d, "name", ""),
                    .type = text_field(d, "op", NULL),
                    .domain = text_field(d, "domain", ""),
                    .dialect = d->dialect,
                    .opset = d->opset};
  if (lua_getfield(d->L, -1, "opset") == LUA_TNUMBER) op.opset = (int)lua_tointeger(d->L, -1);
  lua_pop(d->L, 1);
  op.outputs = names_field(d, "outputs", &op.output_count);
  op.declared = declared_outputs(d);
  oc_build_op(scope, &op);
}

static void link_node(describer *d, oc_linker *scope, uint32_t node) {
  size_t count = 0;
  const char **inputs = names_field(d, "inputs", &count);
  oc_linker_begin_node(scope, node, inputs, count);
  const oc_attr *attrs = describe_attrs(d, scope, "attrs");
  scope->graph->nodes.items[node].attrs = attrs;
  oc_linker_end_node(scope, node);
}

static oc_graph *describe_graph(describer *d, oc_linker *outer) {
  oc_graph *graph = oc_graph_new(d->program, text_field(d, "name", outer ? "body" : "main"));
  oc_linker scope;
  oc_linker_init(&scope, d->program, graph, outer, &d->script->scratch);
  describe_sources(d, &scope, "inputs", OC_INPUT);
  describe_sources(d, &scope, "weights", OC_WEIGHT);
  size_t first = graph->nodes.count, count = push_list(d, "nodes");
  for (size_t i = 0; i < count; lua_pop(d->L, 1), i++) {
    push_item(d, i, "nodes");
    describe_node(d, &scope);
  }
  for (size_t i = 0; i < count; lua_pop(d->L, 1), i++) {
    push_item(d, i, "nodes");
    link_node(d, &scope, (uint32_t)(first + i));
  }
  lua_pop(d->L, 1);
  const char **outputs = names_field(d, "outputs", &count);
  const oc_declared *declared = declared_outputs(d);
  for (size_t i = 0; i < count; i++) oc_build_output(&scope, outputs[i], declared[i]);
  return graph;
}

void oc_read_graph_table(oc_script *script, oc_program *program) {
  describer *d = &(describer){.L = script->L, .script = script, .program = program};
  const char *dialect = text_field(d, "dialect", "onnx");
  d->dialect = strcmp(dialect, "onnx") == 0 ? OPCOST_ONNX : OPCOST_TENSORFLOW;
  if (strcmp(dialect, oc_dialect_name(d->dialect)) != 0)
    luaL_error(d->L, "unknown dialect '%s'", dialect);
  if (lua_getfield(d->L, -1, "opset") == LUA_TNUMBER) d->opset = (int)lua_tointeger(d->L, -1);
  lua_pop(d->L, 1);
  program->format = "graph";
  program->main = describe_graph(d, NULL);
  oc_program_finish(program);
}
