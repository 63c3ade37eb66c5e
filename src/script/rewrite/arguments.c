#include "script/rewrite/arguments.h"

#include "script/description.h"
#include "script/graph_table.h"

void oc_note_change(oc_editing *editing, uint32_t node) {
  editing->changed = true;
  if (node == OC_NONE) return;
  lua_State *L = oc_editing_state(editing);
  const char *line = oc_push_rewrite_line(L, editing->name);
  oc_draft_node_at(editing->draft, node)->extra.changed_at =
      oc_intern_string(&editing->draft->program->pool, line);
  lua_pop(L, 1);
}

const char *oc_editing_node_name(const oc_draft *draft, uint32_t node) {
  return oc_draft_node_name(draft->arena, draft, node);
}

uint32_t oc_check_present_node(const oc_editing *editing, int at) {
  lua_State *L = oc_editing_state(editing);
  uint32_t node = oc_check_draft_node(L, editing->draft, at);
  if (oc_draft_node_at(editing->draft, node)->removed)
    luaL_error(L, "node '%s' has been removed", oc_editing_node_name(editing->draft, node));
  return node;
}

void oc_check_visible(const oc_editing *editing, uint32_t tensor, uint32_t body) {
  const oc_draft *draft = editing->draft;
  uint32_t home = oc_draft_body_of(draft, tensor);
  if (oc_draft_encloses(draft, home, body)) return;
  luaL_error(oc_editing_state(editing),
             "'%s' is within node '%s', and cannot be read outside its body",
             oc_draft_tensor_name(draft->arena, draft, tensor),
             oc_editing_node_name(draft, draft->bodies.items[home].owner));
}

const char *oc_interned_field(const oc_editing *editing, int at, const char *field,
                              const char *otherwise) {
  lua_State *L = oc_editing_state(editing);
  const char *text = otherwise;
  if (lua_getfield(L, at, field) != LUA_TNIL) text = lua_tostring(L, -1);
  if (text && text != otherwise) text = oc_intern_string(&editing->draft->program->pool, text);
  lua_pop(L, 1);
  return text;
}

const oc_tensor *oc_check_draft_type(const oc_editing *editing, int at) {
  oc_pool *pool = &editing->draft->program->pool;
  return oc_tensor_anonymous(pool, oc_check_tensor(editing->context->script, pool, at));
}

const oc_attr *oc_attrs_field(const oc_editing *editing, int at) {
  lua_State *L = oc_editing_state(editing);
  lua_pushvalue(L, at);
  const oc_attr *attrs =
      oc_attrs_in_field(editing->context->script, editing->draft->program, "attrs");
  lua_pop(L, 1);
  return attrs;
}

uint32_t oc_listed_tensor(const oc_editing *editing, int list, uint32_t i) {
  lua_State *L = oc_editing_state(editing);
  lua_rawgeti(L, list, i + 1);
  uint32_t tensor = oc_check_draft_tensor(L, editing->draft, -1);
  lua_pop(L, 1);
  return tensor;
}
