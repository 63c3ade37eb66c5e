#include "command/scratch.h"

#define SCRATCH_TYPE "opcost.scratch"

typedef struct guarded_arena {
  oc_guard guard;
  oc_arena arena;
} guarded_arena;

static int close_scratch(lua_State *L) {
  guarded_arena *scratch = luaL_checkudata(L, 1, SCRATCH_TYPE);
  oc_arena_free(&scratch->arena);
  return 0;
}

oc_arena *oc_push_scratch(lua_State *L) {
  guarded_arena *scratch = lua_newuserdatauv(L, sizeof *scratch, 0);
  *scratch = (guarded_arena){.arena = {.guard = &scratch->guard}};
  if (luaL_newmetatable(L, SCRATCH_TYPE)) {
    lua_pushcfunction(L, close_scratch);
    lua_setfield(L, -2, "__close");
  }
  lua_setmetatable(L, -2);
  lua_toclose(L, -1);
  return &scratch->arena;
}

void oc_run_guarded(lua_State *L, const oc_arena *scratch, void (*step)(void *), void *argument) {
  if (oc_try(scratch->guard, step, argument) == OPCOST_OK) return;
  lua_pushstring(L, scratch->guard->message);
  lua_error(L);
}

oc_bytes_view oc_check_bytes(lua_State *L, int at) {
  oc_bytes_view bytes = {0};
  bytes.data = (const uint8_t *)luaL_checklstring(L, at, &bytes.size);
  return bytes;
}
