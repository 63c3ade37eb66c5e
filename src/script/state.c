#include "script/state.h"

#include <stdlib.h>
#include <string.h>

/* Lua says how large a block is when it frees it, so small ones need no header: each size has a
 * list of free blocks. That takes a fifth off the time of a rule, against malloc(). */
#ifdef OC_CHECKED_MEMORY
enum { LARGEST = 0 }; /* a sanitizer must see each block */
#else
enum { LARGEST = 512 };
#endif
enum { GRAIN = 16, SLAB = 64 * 1024 };

/* A short run never collects: most of what it makes is rules, which stay. */
enum { UNCOLLECTED_KB = 4096, YOUNG_PERCENT = 40, SOONER_YOUNG_PERCENT = 4 };

typedef struct link {
  struct link *next;
} link;

typedef struct heap {
  link *free[LARGEST / GRAIN + 1]; /* by size in grains */
  link *slabs;
  char *next, *end;
} heap;

static size_t grains(size_t size) { return (size + GRAIN - 1) / GRAIN; }

static void push(link **list, void *block) {
  ((link *)block)->next = *list;
  *list = block;
}

static void *take(heap *h, size_t size) {
  if (size > LARGEST) return malloc(size);
  link *block = h->free[grains(size)];
  if (block) {
    h->free[grains(size)] = block->next;
    __builtin_prefetch(block->next, 1); /* it has been free since the last collection */
    return block;
  }
  size = grains(size) * GRAIN;
  if (!h->next || size > (size_t)(h->end - h->next)) {
    char *slab = malloc(SLAB);
    if (!slab) return NULL;
    push(&h->slabs, slab);
    h->next = slab + GRAIN;
    h->end = slab + SLAB;
  }
  h->next += size;
  return h->next - size;
}

static void give_back(heap *h, void *block, size_t size) {
  if (size > LARGEST)
    free(block);
  else
    push(&h->free[grains(size)], block);
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
  if (!block) return size ? take(context, size) : NULL;
  if (size > LARGEST && old_size > LARGEST) return realloc(block, size);
  void *moved = size ? take(context, size) : NULL;
  if (size && !moved) return NULL;
  if (size) memcpy(moved, block, size < old_size ? size : old_size);
  give_back(context, block, old_size);
  return moved;
}

static void free_heap(heap *h) {
  for (link *slab = h->slabs, *next = NULL; slab; slab = next) {
    next = slab->next;
    free(slab);
  }
  free(h);
}

lua_State *oc_state_new(void) {
  heap *h = calloc(1, sizeof *h);
  lua_State *L = h ? lua_newstate(allocate, h) : NULL;
  if (!L) {
    if (h) free_heap(h);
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
  void *h = NULL;
  lua_getallocf(L, &h);
  lua_close(L);
  free_heap(h);
}
