/* Changing the fields of nodes and tensors. */
#include <string.h>

#include "graph/resize.h"
#include "script/description.h"
#include "script/graph_table.h"
#include "script/rewrite/arguments.h"
#include "script/rewrite/natives.h"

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
  *slot = oc_interned_field(editing, 2, field, before);
  if (!before || !*slot) return before != *slot;
  return strcmp(before, *slot) != 0;
}

/* set_node(node, fields) */
static int set_node(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  uint32_t index = oc_check_present_node(editing, 1);
  oc_draft_node *it = oc_draft_node_at(editing->draft, index);
  const oc_attr *attrs = merge_attrs(editing->draft, it->node.attrs, oc_attrs_field(editing, 2));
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
  oc_note_change(editing, index);
  return 0;
}

/* hint(node, { hints = table }) */
static int hint(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  oc_draft *draft = editing->draft;
  oc_node_extra *extra = &oc_draft_node_at(draft, oc_check_present_node(editing, 1))->extra;
  const oc_attr *hints = oc_attrs_in_field(editing->context->script, draft->program, "hints");
  extra->hints = merge_attrs(draft, extra->hints, hints);
  editing->changed = true;
  return 0;
}

/* join(node, leader) */
static int join(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  uint32_t node = oc_check_present_node(editing, 1);
  uint32_t leader = oc_check_present_node(editing, 2);
  oc_node_extra *extra = &oc_draft_node_at(editing->draft, node)->extra;
  extra->group = leader + 1;
  extra->leads_group = node == leader;
  editing->changed = true;
  return 0;
}

static uint32_t check_settable_tensor(const oc_editing *editing) {
  lua_State *L = oc_editing_state(editing);
  uint32_t index = oc_check_draft_tensor(L, editing->draft, 1);
  const oc_draft_tensor *tensor = &editing->draft->tensors.items[index];
  if (tensor->type->absent) luaL_error(L, "an absent operand has no dtype or shape to set");
  if (oc_draft_is_argument(editing->draft, index))
    luaL_error(L, "'%s' is an input of a body: change the input of the node that runs it",
               oc_draft_node_at(editing->draft, tensor->node)->node.name);
  return index;
}

/* set_tensor(tensor, description). It holds against inference, even if it changes nothing. */
static int set_tensor(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  uint32_t index = check_settable_tensor(editing);
  const oc_tensor *type = oc_check_draft_type(editing, 2);
  const oc_draft_tensor *tensor = &editing->draft->tensors.items[index];
  if (type != oc_draft_keep(editing->draft, tensor->type)) oc_note_change(editing, tensor->node);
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
  if (type.dtype != before->dtype)
    oc_note_change(editing, editing->draft->tensors.items[index].node);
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
  oc_note_change(editing, draft->tensors.items[tensor].node);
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
  editing->infer(editing->inferrer, oc_check_present_node(editing, 1));
  return 0;
}

void oc_open_draft_setters(lua_State *L, int run) {
  static const luaL_Reg functions[] = {{"set_node", set_node},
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
