/* Changing what reads what, and removing nodes. */
#include "script/rewrite/arguments.h"
#include "script/rewrite/natives.h"

static void connect(oc_editing *editing, uint32_t index, uint32_t tensor) {
  const oc_draft_use *use = &editing->draft->uses.items[index];
  if (use->tensor == tensor) return;
  oc_check_visible(editing, tensor, use->body);
  oc_draft_connect(editing->draft, index, tensor);
  oc_note_change(editing, use->node);
}

/* set_input(node, position, tensor) */
static int set_input(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  uint32_t index = oc_check_present_node(editing, 1);
  const oc_draft_node *node = oc_draft_node_at(editing->draft, index);
  lua_Integer position = luaL_checkinteger(L, 2);
  if (position < 1 || position > node->node.input_count)
    return luaL_error(L, "node '%s' has no input %I", oc_editing_node_name(editing->draft, index),
                      position);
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
    oc_check_visible(editing, oc_listed_tensor(editing, 1, i), OC_DRAFT_MAIN);

  oc_map names = {.arena = draft->arena};
  for (size_t i = 0; i < main->outputs.count; i++) {
    uint32_t tensor = draft->uses.items[main->outputs.items[i].use].tensor;
    oc_map_put(&names, &tensor, sizeof tensor, NULL)->constant = main->outputs.items[i].name;
  }
  oc_draft_clear_outputs(draft, OC_DRAFT_MAIN);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t tensor = oc_listed_tensor(editing, 1, i);
    const char *name = oc_map_put(&names, &tensor, sizeof tensor, NULL)->constant;
    oc_draft_add_output(draft, OC_DRAFT_MAIN, tensor, name);
  }
  oc_note_change(editing, OC_NONE);
  return 0;
}

/* remove(node, successor?). The successor takes over the node's control edges. */
static int remove_node(lua_State *L) {
  oc_editing *editing = oc_editing_of(L);
  uint32_t index = oc_check_present_node(editing, 1);
  oc_draft_node *node = oc_draft_node_at(editing->draft, index);
  if (!lua_isnoneornil(L, 2)) {
    node->replaced_by = oc_check_present_node(editing, 2);
    oc_draft_node *successor = oc_draft_node_at(editing->draft, node->replaced_by);
    successor->controls = node->controls;
    successor->node.control_count = node->node.control_count;
  }
  oc_note_change(editing, index);
  oc_draft_remove(editing->draft, index);
  return 0;
}

void oc_open_draft_edges(lua_State *L, int run) {
  static const luaL_Reg functions[] = {{"set_input", set_input},
                                       {"redirect", redirect},
                                       {"set_outputs", set_outputs},
                                       {"remove", remove_node},
                                       {NULL, NULL}};
  lua_pushvalue(L, run);
  luaL_setfuncs(L, functions, 1);
}
