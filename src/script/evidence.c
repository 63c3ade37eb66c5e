#include "script/evidence.h"

#include <string.h>

#include "script/fields.h"

/* These read the table at the top of the stack. The runtime has checked its types. */

static const char *copy_text(oc_arena *arena, lua_State *L, const char *field) {
  const char *text = oc_get_text(L, field);
  return text ? oc_copy_text(arena, text, strlen(text)) : NULL;
}

static oc_doubt read_doubt(oc_arena *arena, lua_State *L) {
  if (!lua_istable(L, -1)) return (oc_doubt){0};
  return (oc_doubt){copy_text(arena, L, "cause"), copy_text(arena, L, "reason"),
                    oc_get_number(L, "error", 0)};
}

static oc_doubt doubt_field(oc_arena *arena, lua_State *L, const char *field) {
  lua_getfield(L, -1, field);
  oc_doubt doubt = read_doubt(arena, L);
  lua_pop(L, 1);
  return doubt;
}

static void read_doubt_list(oc_doubt_list *list, oc_arena *arena, lua_State *L, const char *field) {
  lua_getfield(L, -1, field);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    size_t index = (size_t)lua_tointeger(L, -2);
    while (list->count <= index) *OC_PUSH(arena, *list) = (oc_doubt){0};
    list->items[index] = read_doubt(arena, L);
  }
  lua_pop(L, 1);
}

static oc_family_evidence *read_family(oc_arena *arena, lua_State *L) {
  oc_family_evidence *family = OC_NEW(arena, oc_family_evidence, 1);
  family->error = oc_get_number(L, "error", 0);
  family->least_ns = oc_get_number(L, "least_ns", 0);
  family->most_ns = oc_get_number(L, "most_ns", 0);
  family->doubt = doubt_field(arena, L, "doubt");
  lua_getfield(L, -1, "mac_dtypes");
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    oc_dtype dtype = OC_UNKNOWN;
    if (lua_type(L, -1) == LUA_TSTRING) oc_dtype_parse(&dtype, lua_tostring(L, -1));
    family->mac_widths |= oc_width_bit(dtype);
  }
  lua_pop(L, 1);
  return family;
}

static void read_families(oc_map *families, lua_State *L) {
  lua_getfield(L, -1, "families");
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    oc_entry *entry = oc_map_put(families, lua_tostring(L, -2), lua_rawlen(L, -2), NULL);
    entry->pointer = read_family(families->arena, L);
  }
  lua_pop(L, 1);
}

static void read_evidence(oc_evidence *evidence, oc_arena *arena, lua_State *L) {
  oc_arena_reset(arena);
  *evidence = (oc_evidence){.families = {.arena = arena}};
  evidence->model_error = oc_get_number(L, "model_error", 0);
  evidence->of_all = doubt_field(arena, L, "of_all");
  evidence->unmeasured = doubt_field(arena, L, "unmeasured");
  evidence->too_small = doubt_field(arena, L, "too_small");
  evidence->too_large = doubt_field(arena, L, "too_large");
  evidence->other_dtype = doubt_field(arena, L, "other_dtype");
  evidence->assumed = doubt_field(arena, L, "assumed");
  evidence->own_device = doubt_field(arena, L, "own_device");
  read_families(&evidence->families, L);
  read_doubt_list(&evidence->of_layers, arena, L, "of_layers");
  read_doubt_list(&evidence->of_params, arena, L, "of_params");
  for (size_t i = 0; i < evidence->of_params.count; i++)
    if (evidence->of_params.items[i].cause) oc_note_param(&evidence->doubted_params, i);
  evidence->not_calibrated = oc_get_flag(L, "not_calibrated", false);
}

void oc_update_evidence(oc_evidence *evidence, oc_arena *arena, oc_script *script) {
  lua_State *L = script->L;
  oc_push_field(script, OC_KEPT_RUNTIME, "evidence");
  lua_call(L, 0, 2);
  int64_t revision = lua_tointeger(L, -2);
  if (revision != evidence->revision) read_evidence(evidence, arena, L);
  evidence->revision = revision;
  lua_pop(L, 2);
}
