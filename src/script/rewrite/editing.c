#include "script/rewrite/editing.h"

#include <string.h>

/* What a native call counts as, so that an endless loop of them meets the limit soon. */
enum { INSTRUCTIONS_PER_CALL = 20 };

static const char RUNTIME_SOURCE[] = "=opcost.runtime";

/* The draft's arenas are outside Lua's heap, but a rewrite makes them grow. */
static void charge(oc_editing *editing) {
  oc_script *script = editing->context->script;
  size_t held = editing->draft->arena->held + editing->draft->program->arena.held;
  if (editing->bytes_charged) script->memory += (int64_t)held - (int64_t)editing->bytes_charged;
  editing->bytes_charged = held;
  script->instructions += INSTRUCTIONS_PER_CALL;
}

oc_editing *oc_editing_of(lua_State *L) {
  oc_editing *editing = *(oc_editing **)lua_touserdata(L, lua_upvalueindex(1));
  const oc_script *script = editing ? editing->context->script : NULL;
  if (!script || script->call || L != script->L) {
    luaL_error(L, "a graph, its nodes and its tensors can be used only while their rewrite runs");
    return NULL;
  }
  charge(editing);
  return editing;
}

static uint32_t check_number(lua_State *L, int at, size_t count) {
  lua_Integer number = luaL_checkinteger(L, at);
  luaL_argcheck(L, number >= 0 && (size_t)number < count, at, "not of this graph");
  return (uint32_t)number;
}

uint32_t oc_check_draft_node(lua_State *L, const oc_draft *draft, int at) {
  return check_number(L, at, draft->nodes.count);
}

uint32_t oc_check_draft_tensor(lua_State *L, const oc_draft *draft, int at) {
  return check_number(L, at, draft->tensors.count);
}

const char *oc_push_rewrite_line(lua_State *L, const char *otherwise) {
  lua_Debug frame;
  for (int level = 1; lua_getstack(L, level, &frame); level++) {
    lua_getinfo(L, "S", &frame);
    bool is_c = strcmp(frame.what, "C") == 0;
    if (is_c || strncmp(frame.source, RUNTIME_SOURCE, sizeof RUNTIME_SOURCE - 1) == 0) continue;
    lua_getinfo(L, "l", &frame);
    const char *file = *frame.source == '@' ? frame.source + 1 : frame.short_src;
    return lua_pushfstring(L, "%s:%d", file, frame.currentline);
  }
  return lua_pushstring(L, otherwise);
}
