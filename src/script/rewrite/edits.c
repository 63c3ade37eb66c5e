/* lua/opcost/runtime/rewrite/graph.lua has checked the keys and types of the tables given here. */
#include "script/rewrite/edits.h"

#include <string.h>

#include "graph/named_nodes.h"
#include "graph/resize.h"
#include "script/description.h"
#include "script/graph_table.h"
#include "script/rewrite/editing.h"

static lua_State *state_of(const oc_editing *editing) { return editing->context->script->L; }

/* Notes that the running line changed a node, or with OC_NONE only the graph's outputs. */
static void note_change(oc_editing *editing, uint32_t node) {
  editing->changed = true;
  if (node == OC_NONE) return;
  lua_State *L = state_of(editing);
  const char *line = oc_push_rewrite_line(L, editing->name);
  oc_draft_node_at(editing->draft, node)->extra.changed_at =
      oc_intern_string(&editing->draft->program->pool, line);
  lua_pop(L, 1);
}

static const char *node_name(const oc_draft *draft, uint32_t node) {
  return oc_draft_node_name(draft->arena, draft, node);
}

static uint32_t check_present_node(const oc_editing *editing, int at) {
  lua_State *L = state_of(editing);
  uint32_t node = oc_check_draft_node(L, editing->draft, at);
  if (oc_draft_node_at(editing->draft, node)->removed)
    luaL_error(L, "node '%s' has been removed", node_name(editing->draft, node));
  return node;
}

static void check_visible(const oc_editing *editing, uint32_t tensor, uint32_t body) {
  const oc_draft *draft = editing->draft;
  uint32_t home = oc_draft_body_of(draft, tensor);
  if (oc_draft_encloses(draft, home, body)) return;
  luaL_error(state_of(editing), "'%s' is within node '%s', and cannot be read outside its body",
             oc_draft_tensor_name(draft->arena, draft, tensor),
             node_name(draft, draft->bodies.items[home].owner));
}

/* A text field of the table at `at`, interned. False gives NULL, and nil gives `otherwise`. */
static const char *text_field(const oc_editing *editing, int at, const char *field,
                              const char *otherwise) {
  lua_State *L = state_of(editing);
  const char *text = otherwise;
  if (lua_getfield(L, at, field) != LUA_TNIL) text = lua_tostring(L, -1);
  if (text && text != otherwise) text = oc_intern_string(&editing->draft->program->pool, text);
  lua_pop(L, 1);
  return text;
}

static const oc_tensor *check_type(const oc_editing *editing, int at) {
  oc_pool *pool = &editing->draft->program->pool;
  return oc_tensor_anonymous(pool, oc_check_tensor(editing->context->script, pool, at));
}

static const oc_attr *attrs_field(const oc_editing *editing, int at) {
  lua_State *L = state_of(editing);
  lua_pushvalue(L, at);
  const oc_attr *attrs =
      oc_attrs_in_field(editing->context->script, editing->draft->program, "attrs");
  lua_pop(L, 1);
  return attrs;
}

/* ---- Adding a node ---- */

enum { SPEC = 1, INPUTS, ANCHOR, RELATION, ORIGINAL }; /* the arguments of add() */

typedef enum relation { AFTER, BEFORE, INSTEAD } relation;

typedef struct place {
  uint32_t body, previous;
  /* These are NULL, or valid until a node is added. */
  const oc_draft_node *neighbour; /* whose scope, device and phase are the defaults */
  const oc_node *replaced;
} place;

static uint32_t listed_tensor(const oc_editing *editing, int list, uint32_t i) {
  lua_State *L = state_of(editing);
  lua_rawgeti(L, list, i + 1);
  uint32_t tensor = oc_check_draft_tensor(L, editing->draft, -1);
  lua_pop(L, 1);
  return tensor;
}

/* At the end of the innermost body that an input comes from. */
static place place_by_inputs(const oc_editing *editing, uint32_t input_count) {
  const oc_draft *draft = editing->draft;
  place at = {.body = OC_DRAFT_MAIN};
  for (uint32_t i = 0; i < input_count; i++) {
    uint32_t tensor = listed_tensor(editing, INPUTS, i);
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
  uint32_t index = check_present_node(editing, ANCHOR);
  const oc_draft_node *anchor = oc_draft_node_at(editing->draft, index);
  relation how = (relation)luaL_checkoption(state_of(editing), RELATION, NULL, relations);
  place at = {.body = anchor->body, .previous = index, .neighbour = anchor};
  if (how == BEFORE) at.previous = anchor->among.previous;
  if (how == INSTEAD) at.replaced = &anchor->node;
  return at;
}

static const oc_op_type *read_type(const oc_editing *editing) {
  lua_State *L = state_of(editing);
  oc_named_op op = {.type = text_field(editing, SPEC, "op", NULL),
                    .domain = text_field(editing, SPEC, "domain", "")};
  oc_dialect_parse(&op.dialect, text_field(editing, SPEC, "dialect", oc_dialect_name(OPCOST_ONNX)));
  lua_getfield(L, SPEC, "opset");
  op.opset = (int)lua_tointeger(L, -1);
  lua_pop(L, 1);
  return oc_build_type(editing->draft->program, &op);
}

static const char *read_name(const oc_editing *editing, const oc_node *node, const place *at) {
  oc_program *program = editing->draft->program;
  const char *given = text_field(editing, SPEC, "name", NULL);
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
  lua_State *L = state_of(editing);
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
      declared[i].tensor = check_type(editing, -1);
      names[i] = text_field(editing, -1, "name", names[i]);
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
  node.attrs = attrs_field(editing, SPEC);
  read_outputs(&node, editing, at);
  oc_mark_loop_node(&node);
  return node;
}

/* The op and attributes of another node, with outputs that are declared to be like its own. */
static oc_node copy_node(const oc_editing *editing, const place *at, uint32_t input_count) {
  oc_draft *draft = editing->draft;
  uint32_t index = oc_check_draft_node(state_of(editing), draft, ORIGINAL);
  const oc_draft_node *original = oc_draft_node_at(draft, index);
  if (original->body_count || original->extra.callee)
    luaL_error(state_of(editing), "node '%s' has a body, and cannot be copied",
               node_name(draft, index));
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
  node->scope = text_field(editing, SPEC, "scope", like->node.scope);
  node->device = text_field(editing, SPEC, "device", like->node.device);
  extra->phase = text_field(editing, SPEC, "phase", like->extra.phase);
  extra->stream = text_field(editing, SPEC, "stream", like->extra.stream);
  extra->origin = text_field(editing, SPEC, "origin", at->replaced ? like->extra.origin : NULL);
  extra->guess = text_field(editing, SPEC, "inaccurate", NULL);
}

/* add(spec, inputs, anchor?, "after" | "before" | "instead", original?) -> node */
static int add(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  oc_draft *draft = editing->draft;
  uint32_t input_count = check_operand_count(L, (lua_Integer)lua_rawlen(L, INPUTS));
  bool anchored = !lua_isnoneornil(L, ANCHOR);
  place at = anchored ? place_by_anchor(editing) : place_by_inputs(editing, input_count);
  for (uint32_t i = 0; i < input_count; i++)
    check_visible(editing, listed_tensor(editing, INPUTS, i), at.body);
  bool copies = !lua_isnoneornil(L, ORIGINAL);
  oc_node node = (copies ? copy_node : read_node)(editing, &at, input_count);
  oc_node_extra extra = {.declared_wins = node.declared != NULL};
  if (copies)
    extra.settled = oc_draft_node_at(draft, oc_check_draft_node(L, draft, ORIGINAL))->extra.settled;
  read_labels(&node, &extra, editing, &at);
  node.extra = &extra;

  uint32_t index = oc_draft_add_node(draft, &node, at.body, at.previous);
  const oc_draft_node *added = oc_draft_node_at(draft, index);
  for (uint32_t i = 0; i < input_count; i++)
    oc_draft_connect(draft, added->first_use + i, listed_tensor(editing, INPUTS, i));
  for (uint32_t i = 0; node.declared && i < node.output_count; i++)
    if (node.declared[i].tensor)
      draft->tensors.items[added->first_output + i].type = node.declared[i].tensor;
  note_change(editing, index);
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
  oc_declared declared = {.tensor = check_type(editing, 1)};
  const char *name = text_field(editing, 1, "name", "");
  uint32_t index = oc_draft_add_source(editing->draft, OC_DRAFT_MAIN, role, name, declared);
  if (kind == BUFFER) oc_draft_make_buffer(editing->draft, index);
  note_change(editing, index);
  lua_pushinteger(L, oc_draft_node_at(editing->draft, index)->first_output);
  return 1;
}

/* ---- Edges ---- */

static void connect(oc_editing *editing, uint32_t index, uint32_t tensor) {
  const oc_draft_use *use = &editing->draft->uses.items[index];
  if (use->tensor == tensor) return;
  check_visible(editing, tensor, use->body);
  oc_draft_connect(editing->draft, index, tensor);
  note_change(editing, use->node);
}

/* set_input(node, position, tensor) */
static int set_input(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  uint32_t index = check_present_node(editing, 1);
  const oc_draft_node *node = oc_draft_node_at(editing->draft, index);
  lua_Integer position = luaL_checkinteger(L, 2);
  if (position < 1 || position > node->node.input_count)
    return luaL_error(L, "node '%s' has no input %I", node_name(editing->draft, index), position);
  uint32_t use = node->first_use + (uint32_t)position - 1;
  connect(editing, use, oc_check_draft_tensor(L, editing->draft, 3));
  return 0;
}

/* redirect(uses, old, new): those that still read `old` read `new`, but for its own producer's. */
static int redirect(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  const oc_draft *draft = editing->draft;
  uint32_t old = oc_check_draft_tensor(L, draft, 2);
  uint32_t new = oc_check_draft_tensor(L, draft, 3);
  uint32_t producer = draft->tensors.items[new].node;
  for (lua_Integer i = 1; lua_rawgeti(L, 1, i) == LUA_TNUMBER; i++) {
    uint32_t index = (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    const oc_draft_use *use = &draft->uses.items[index];
    bool feeds_new = producer != OC_NONE && use->node == producer;
    if (use->tensor == old && !feeds_new) connect(editing, index, new);
  }
  return 0;
}

/* set_outputs(tensors). Those that were outputs already keep their names. */
static int set_outputs(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  oc_draft *draft = editing->draft;
  const oc_draft_body *main = &draft->bodies.items[OC_DRAFT_MAIN];
  uint32_t count = (uint32_t)lua_rawlen(L, 1);
  for (uint32_t i = 0; i < count; i++)
    check_visible(editing, listed_tensor(editing, 1, i), OC_DRAFT_MAIN);

  oc_map names = {.arena = draft->arena};
  for (size_t i = 0; i < main->outputs.count; i++) {
    uint32_t tensor = draft->uses.items[main->outputs.items[i].use].tensor;
    oc_map_put(&names, &tensor, sizeof tensor, NULL)->constant = main->outputs.items[i].name;
  }
  oc_draft_clear_outputs(draft, OC_DRAFT_MAIN);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t tensor = listed_tensor(editing, 1, i);
    const char *name = oc_map_put(&names, &tensor, sizeof tensor, NULL)->constant;
    oc_draft_add_output(draft, OC_DRAFT_MAIN, tensor, name);
  }
  note_change(editing, OC_NONE);
  return 0;
}

/* remove(node, successor?). The successor takes over the node's control edges. */
static int remove_node(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  uint32_t index = check_present_node(editing, 1);
  oc_draft_node *node = oc_draft_node_at(editing->draft, index);
  if (!lua_isnoneornil(L, 2)) {
    node->replaced_by = check_present_node(editing, 2);
    oc_draft_node *successor = oc_draft_node_at(editing->draft, node->replaced_by);
    successor->controls = node->controls;
    successor->node.control_count = node->node.control_count;
  }
  note_change(editing, index);
  oc_draft_remove(editing->draft, index);
  return 0;
}

/* ---- Fields ---- */

/* The fields of `changes`, and those of `attrs` that it does not have. Either may be empty. */
static const oc_attr *merge_attrs(oc_draft *draft, const oc_attr *attrs, const oc_attr *changes) {
  if (!changes->count) return attrs;
  if (!attrs) return changes;
  oc_field *fields = OC_NEW(draft->arena, oc_field, attrs->count + changes->count);
  size_t count = changes->count;
  memcpy(fields, changes->fields, count * sizeof *fields);
  for (size_t i = 0; i < attrs->count; i++)
    if (!oc_attr_find(changes, attrs->fields[i].name)) fields[count++] = attrs->fields[i];
  return oc_attr_table(&draft->program->pool, fields, count);
}

static bool change_text(const char **slot, const oc_editing *editing, const char *field) {
  const char *before = *slot;
  *slot = text_field(editing, 2, field, before);
  if (!before || !*slot) return before != *slot;
  return strcmp(before, *slot) != 0;
}

/* set_node(node, fields) */
static int set_node(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  uint32_t index = check_present_node(editing, 1);
  oc_draft_node *it = oc_draft_node_at(editing->draft, index);
  const oc_attr *attrs = merge_attrs(editing->draft, it->node.attrs, attrs_field(editing, 2));
  editing->changed |= change_text(&it->extra.stream, editing, "stream");
  editing->changed |= change_text(&it->node.scope, editing, "scope");
  editing->changed |= change_text(&it->node.device, editing, "device");
  editing->changed |= change_text(&it->extra.guess, editing, "inaccurate");
  editing->changed |= change_text(&it->extra.phase, editing, "phase");
  editing->changed |= change_text(&it->extra.origin, editing, "origin");
  if (attrs == it->node.attrs) return 0;
  it->node.attrs = attrs;
  bool follows_attrs = it->node.role == OC_OP && !it->extra.settled;
  if (follows_attrs) it->node.declared = NULL; /* it held for the old attributes */
  note_change(editing, index);
  return 0;
}

/* hint(node, { hints = table }) */
static int hint(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  oc_draft *draft = editing->draft;
  oc_node_extra *extra = &oc_draft_node_at(draft, check_present_node(editing, 1))->extra;
  const oc_attr *hints = oc_attrs_in_field(editing->context->script, draft->program, "hints");
  extra->hints = merge_attrs(draft, extra->hints, hints);
  editing->changed = true;
  return 0;
}

/* join(node, leader) */
static int join(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  uint32_t node = check_present_node(editing, 1);
  uint32_t leader = check_present_node(editing, 2);
  oc_node_extra *extra = &oc_draft_node_at(editing->draft, node)->extra;
  extra->group = leader + 1;
  extra->leads_group = node == leader;
  editing->changed = true;
  return 0;
}

static uint32_t check_settable_tensor(const oc_editing *editing) {
  lua_State *L = state_of(editing);
  uint32_t index = oc_check_draft_tensor(L, editing->draft, 1);
  const oc_draft_tensor *tensor = &editing->draft->tensors.items[index];
  if (tensor->type->absent) luaL_error(L, "an absent operand has no dtype or shape to set");
  if (oc_draft_is_argument(editing->draft, index))
    luaL_error(L, "'%s' is an input of a body: change the input of the node that runs it",
               oc_draft_node_at(editing->draft, tensor->node)->node.name);
  return index;
}

/* set_tensor(tensor, description). The type that it has already is no change, but then holds too.
 */
static int set_tensor(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  uint32_t index = check_settable_tensor(editing);
  const oc_tensor *type = check_type(editing, 2);
  const oc_draft_tensor *tensor = &editing->draft->tensors.items[index];
  if (type != oc_draft_keep(editing->draft, tensor->type)) note_change(editing, tensor->node);
  oc_draft_pin(editing->draft, index, type);
  return 0;
}

/* set_dtype(tensor, name). The tensor keeps its shape and strides. */
static int set_dtype(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  uint32_t index = check_settable_tensor(editing);
  const oc_tensor *before = editing->draft->tensors.items[index].type;
  oc_tensor type = *before;
  type.dtype = oc_check_dtype(editing->context->script, 2);
  if (oc_dtype_about(type.dtype)->integer != oc_dtype_about(before->dtype)->integer)
    type.value = NULL;
  if (type.dtype != before->dtype) note_change(editing, editing->draft->tensors.items[index].node);
  oc_pool *pool = &editing->draft->program->pool;
  const oc_tensor *kept = oc_draft_keep(editing->draft, &type);
  if (kept->assumed) kept = oc_tensor_assume(pool, kept, kept->assumed); /* in the new dtype */
  oc_draft_pin_dtype(editing->draft, index, kept);
  return 0;
}

/* resize(tensor, dims) */
static int resize(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  oc_draft *draft = editing->draft;
  uint32_t tensor = check_settable_tensor(editing);
  const oc_tensor *type = oc_resized_part(draft->tensors.items[tensor].type);
  if ((lua_Integer)lua_rawlen(L, 2) != type->rank)
    return luaL_error(L, "graph:resize: a shape of the tensor's own rank expected");
  int64_t dims[OC_MAX_RANK];
  for (int i = 0; i < type->rank; i++) {
    int is_integer = 0;
    lua_rawgeti(L, 2, i + 1);
    dims[i] = lua_tointegerx(L, -1, &is_integer);
    if (!is_integer) return luaL_error(L, "graph:resize: dim %d is no whole number", i + 1);
    lua_pop(L, 1);
  }
  oc_draft_resize(draft, tensor, dims);
  note_change(editing, draft->tensors.items[tensor].node);
  return 0;
}

/* set_devices(count) */
static int set_devices(lua_State *L) {
  *oc_editing_of(L)->devices = luaL_checkinteger(L, 1);
  return 0;
}

/* infer(node) */
static int infer(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  editing->infer(editing->inferrer, check_present_node(editing, 1));
  return 0;
}

void oc_add_draft_edits(lua_State *L, int run) {
  static const luaL_Reg functions[] = {{"add", add},
                                       {"add_source", add_source},
                                       {"set_input", set_input},
                                       {"redirect", redirect},
                                       {"set_outputs", set_outputs},
                                       {"remove", remove_node},
                                       {"set_node", set_node},
                                       {"set_tensor", set_tensor},
                                       {"set_dtype", set_dtype},
                                       {"resize", resize},
                                       {"set_devices", set_devices},
                                       {"infer", infer},
                                       {"hint", hint},
                                       {"join", join},
                                       {NULL, NULL}};
  lua_pushvalue(L, run);
  luaL_setfuncs(L, functions, 1);
}
