/* Adding nodes, inputs and weights. */
#include <string.h>

#include "graph/named_nodes.h"
#include "script/rewrite/arguments.h"
#include "script/rewrite/natives.h"

enum { SPEC = 1, INPUTS, ANCHOR, RELATION, ORIGINAL }; /* the arguments of add() */

typedef enum relation { AFTER, BEFORE, INSTEAD } relation;

typedef struct place {
  uint32_t body, previous;
  /* These are NULL, or valid until a node is added. */
  const oc_draft_node *neighbour; /* whose scope, device and phase are the defaults */
  const oc_node *replaced;
} place;

/* At the end of the innermost body that an input comes from. */
static place place_by_inputs(const oc_editing *editing, uint32_t input_count) {
  const oc_draft *draft = editing->draft;
  place at = {.body = OC_DRAFT_MAIN};
  for (uint32_t i = 0; i < input_count; i++) {
    uint32_t tensor = oc_listed_tensor(editing, INPUTS, i);
    if (tensor == OC_DRAFT_ABSENT) continue;
    const oc_draft_node *producer = oc_draft_node_at(draft, draft->tensors.items[tensor].node);
    if (oc_draft_encloses(draft, at.body, producer->body)) at.body = producer->body;
    if (!at.neighbour && oc_is_op(&producer->node)) at.neighbour = producer;
  }
  at.previous = draft->bodies.items[at.body].nodes.last;
  return at;
}

static place place_by_anchor(const oc_editing *editing) {
  static const char *const relations[] = {"after", "before", "instead", NULL};
  uint32_t index = oc_check_present_node(editing, ANCHOR);
  const oc_draft_node *anchor = oc_draft_node_at(editing->draft, index);
  relation how = (relation)luaL_checkoption(oc_editing_state(editing), RELATION, NULL, relations);
  place at = {.body = anchor->body, .previous = index, .neighbour = anchor};
  if (how == BEFORE) at.previous = anchor->among.previous;
  if (how == INSTEAD) at.replaced = &anchor->node;
  return at;
}

static const oc_op_type *read_type(const oc_editing *editing) {
  lua_State *L = oc_editing_state(editing);
  oc_named_op op = {.type = oc_interned_field(editing, SPEC, "op", NULL),
                    .domain = oc_interned_field(editing, SPEC, "domain", "")};
  oc_dialect_parse(&op.dialect,
                   oc_interned_field(editing, SPEC, "dialect", oc_dialect_name(OPCOST_ONNX)));
  lua_getfield(L, SPEC, "opset");
  op.opset = (int)lua_tointeger(L, -1);
  lua_pop(L, 1);
  return oc_build_type(editing->draft->program, &op);
}

static const char *read_name(const oc_editing *editing, const oc_node *node, const place *at) {
  oc_program *program = editing->draft->program;
  const char *given = oc_interned_field(editing, SPEC, "name", NULL);
  if (given) return oc_program_name(program, given, strlen(given));
  if (at->replaced) return at->replaced->name;
  return oc_format(&program->arena, "%s#%zu", node->type->name, editing->draft->nodes.count);
}

static uint16_t check_operand_count(lua_State *L, lua_Integer count) {
  if (count < 0 || count > OC_MAX_OPERANDS)
    luaL_error(L, "a node has 0 to %d inputs, and as many outputs", OC_MAX_OPERANDS);
  return (uint16_t)count;
}

static const char *output_name(oc_arena *arena, const oc_node *node, const place *at, uint32_t i) {
  const oc_node *old = at->replaced;
  if (old && old->output_names && i < old->output_count) return old->output_names[i];
  return oc_format(arena, "%s:%u", node->name, i);
}

/* `outputs` is a count, or a list of tensors' tables in which false declares nothing. */
static void read_outputs(oc_node *node, const oc_editing *editing, const place *at) {
  lua_State *L = oc_editing_state(editing);
  oc_arena *arena = &editing->draft->program->arena;
  int type = lua_getfield(L, SPEC, "outputs");
  lua_Integer count = at->replaced ? at->replaced->output_count : 1;
  if (type == LUA_TNUMBER) count = lua_tointeger(L, -1);
  if (type == LUA_TTABLE) count = (lua_Integer)lua_rawlen(L, -1);
  node->output_count = check_operand_count(L, count);

  const char **names = OC_NEW(arena, const char *, node->output_count);
  oc_declared *declared = type == LUA_TTABLE ? OC_NEW(arena, oc_declared, (size_t)count) : NULL;
  for (uint32_t i = 0; i < node->output_count; i++) {
    names[i] = output_name(arena, node, at, i);
    if (!declared) continue;
    if (lua_rawgeti(L, -1, i + 1) != LUA_TBOOLEAN) {
      declared[i].tensor = oc_check_draft_type(editing, -1);
      names[i] = oc_interned_field(editing, -1, "name", names[i]);
    }
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  node->output_names = names;
  node->declared = declared;
}

static oc_node read_node(const oc_editing *editing, const place *at, uint32_t input_count) {
  oc_node node = {.type = read_type(editing), .input_count = input_count};
  node.name = read_name(editing, &node, at);
  node.attrs = oc_attrs_field(editing, SPEC);
  read_outputs(&node, editing, at);
  oc_mark_loop_node(&node);
  return node;
}

/* The op and attributes of another node, with outputs that are declared to be like its own. */
static oc_node copy_node(const oc_editing *editing, const place *at, uint32_t input_count) {
  oc_draft *draft = editing->draft;
  uint32_t index = oc_check_draft_node(oc_editing_state(editing), draft, ORIGINAL);
  const oc_draft_node *original = oc_draft_node_at(draft, index);
  if (original->body_count || original->extra.callee)
    luaL_error(oc_editing_state(editing), "node '%s' has a body, and cannot be copied",
               oc_editing_node_name(draft, index));
  oc_node node = {.type = original->node.type,
                  .attrs = original->node.attrs,
                  .input_count = input_count,
                  .output_count = original->node.output_count};
  node.name = read_name(editing, &node, at);
  oc_arena *arena = &draft->program->arena;
  const char **names = OC_NEW(arena, const char *, node.output_count);
  oc_declared *declared = OC_NEW(arena, oc_declared, node.output_count);
  for (uint32_t i = 0; i < node.output_count; i++) {
    const oc_tensor *type = draft->tensors.items[original->first_output + i].type;
    names[i] = type->absent ? "" : output_name(arena, &node, at, i);
    declared[i].tensor = oc_draft_keep(draft, type);
  }
  node.output_names = names;
  node.declared = declared;
  return node;
}

static void read_labels(oc_node *node, oc_node_extra *extra, const oc_editing *editing,
                        const place *at) {
  static const oc_draft_node no_neighbour;
  const oc_draft_node *like = at->neighbour ? at->neighbour : &no_neighbour;
  node->scope = oc_interned_field(editing, SPEC, "scope", like->node.scope);
  node->device = oc_interned_field(editing, SPEC, "device", like->node.device);
  extra->phase = oc_interned_field(editing, SPEC, "phase", like->extra.phase);
  extra->stream = oc_interned_field(editing, SPEC, "stream", like->extra.stream);
  extra->origin =
      oc_interned_field(editing, SPEC, "origin", at->replaced ? like->extra.origin : NULL);
  extra->guess = oc_interned_field(editing, SPEC, "inaccurate", NULL);
}

/* add(spec, inputs, anchor?, "after" | "before" | "instead", original?) -> node */
static int add(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  oc_draft *draft = editing->draft;
  uint32_t input_count = check_operand_count(L, (lua_Integer)lua_rawlen(L, INPUTS));
  bool anchored = !lua_isnoneornil(L, ANCHOR);
  place at = anchored ? place_by_anchor(editing) : place_by_inputs(editing, input_count);
  for (uint32_t i = 0; i < input_count; i++)
    oc_check_visible(editing, oc_listed_tensor(editing, INPUTS, i), at.body);
  bool copies = !lua_isnoneornil(L, ORIGINAL);
  oc_node node =
      copies ? copy_node(editing, &at, input_count) : read_node(editing, &at, input_count);
  oc_node_extra extra = {.declared_wins = node.declared != NULL};
  if (copies) {
    uint32_t original = oc_check_draft_node(L, draft, ORIGINAL);
    extra.settled = oc_draft_node_at(draft, original)->extra.settled;
  }
  read_labels(&node, &extra, editing, &at);
  node.extra = &extra;

  uint32_t index = oc_draft_add_node(draft, &node, at.body, at.previous);
  const oc_draft_node *added = oc_draft_node_at(draft, index);
  for (uint32_t i = 0; i < input_count; i++)
    oc_draft_connect(draft, added->first_use + i, oc_listed_tensor(editing, INPUTS, i));
  for (uint32_t i = 0; node.declared && i < node.output_count; i++)
    if (node.declared[i].tensor)
      draft->tensors.items[added->first_output + i].type = node.declared[i].tensor;
  oc_note_change(editing, index);
  editing->infer(editing->inferrer, index);
  lua_pushinteger(L, index);
  return 1;
}

/* add_source(description, "input" | "weight" | "buffer") -> tensor */
static int add_source(lua_State *L) {
  enum { INPUT, WEIGHT, BUFFER };
  static const char *const kinds[] = {"input", "weight", "buffer", NULL};
  oc_editing *editing = oc_editing_of(L);
  int kind = luaL_checkoption(L, 2, NULL, kinds);
  oc_role role = kind == INPUT ? OC_INPUT : OC_WEIGHT;
  oc_declared declared = {.tensor = oc_check_draft_type(editing, 1)};
  const char *name = oc_interned_field(editing, 1, "name", "");
  uint32_t index = oc_draft_add_source(editing->draft, OC_DRAFT_MAIN, role, name, declared);
  if (kind == BUFFER) oc_draft_make_buffer(editing->draft, index);
  oc_note_change(editing, index);
  lua_pushinteger(L, oc_draft_node_at(editing->draft, index)->first_output);
  return 1;
}

void oc_open_draft_additions(lua_State *L, int run) {
  static const luaL_Reg functions[] = {{"add", add}, {"add_source", add_source}, {NULL, NULL}};
  lua_pushvalue(L, run);
  luaL_setfuncs(L, functions, 1);
}
