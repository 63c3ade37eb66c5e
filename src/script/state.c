#include "script/state.h"

#include <stdlib.h>

#include "script/heap.h"

/* A short run never collects: most of what it makes is rules, which stay. */
enum { UNCOLLECTED_KB = 4096, YOUNG_PERCENT = 40, SOONER_YOUNG_PERCENT = 4 };

static void free_heap(oc_heap *heap) {
  oc_heap_free(heap);
  free(heap);
}

lua_State *oc_state_new(void) {
  oc_heap *heap = calloc(1, sizeof *heap);
  if (!heap) return NULL;
  lua_State *L = lua_newstate(oc_heap_allocate, heap);
  if (!L) {
    free_heap(heap);
    return NULL;
  }
  lua_gc(L, LUA_GCGEN, YOUNG_PERCENT, 0);
  lua_gc(L, LUA_GCSTEP, -UNCOLLECTED_KB); /* a negative step is credit */
  return L;
}

void oc_state_collect_sooner(lua_State *L) {
  lua_gc(L, LUA_GCGEN, SOONER_YOUNG_PERCENT, 0);
  lua_gc(L, LUA_GCSTEP, 0); /* which ends the credit */
}

void oc_state_close(lua_State *L) {
  void *heap = NULL;
  lua_getallocf(L, &heap);
  lua_close(L);
  free_heap(heap);
}
