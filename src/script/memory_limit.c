#include "script/memory_limit.h"

#include "script/heap.h"

/* After a refusal, Lua collects all its garbage and asks again. That must free one part of the
 * limit, or a runaway rule would have a host's whole heap collected for every few bytes. */
enum { PARTS_OF_THE_LIMIT = 16 };

static int64_t usual_ceiling(const oc_script *script) {
  return script->memory_limit ? script->memory_limit : INT64_MAX;
}

static void *refuse(oc_script *script) {
  script->memory_ceiling = script->memory_limit - script->memory_limit / PARTS_OF_THE_LIMIT;
  script->raised = OPCOST_ERROR_LIMIT;
  script->exhausted = true;
  return NULL;
}

/* In front of any allocator. It is kept out of allocate_from_heap(), which needs no frame then. */
__attribute__((noinline)) static void *allocate(void *context, void *block, size_t old_size,
                                                size_t size) {
  oc_script *script = context;
  int64_t growth = (int64_t)size - (block ? (int64_t)old_size : 0);
  if (growth > 0) {
    if (script->memory > script->memory_ceiling - growth) return refuse(script);
    script->memory_ceiling = usual_ceiling(script);
  }
  void *moved = script->allocate(script->allocator, block, old_size, size);
  if (moved || !size) script->memory += growth;
  return moved;
}

/* In front of an oc_heap, whose small blocks it takes and gives back itself. */
static void *allocate_from_heap(void *context, void *block, size_t old_size, size_t size) {
  oc_script *script = context;
  if (!size) {
    if (!block) return NULL;
    if (old_size > OC_LARGEST_POOLED) return allocate(script, block, old_size, size);
    script->memory -= (int64_t)old_size;
    oc_give_back_block(script->allocator, block, old_size);
    return NULL;
  }
  if (block || size > OC_LARGEST_POOLED) return allocate(script, block, old_size, size);
  int64_t memory = script->memory + (int64_t)size;
  void *reused = memory > script->memory_ceiling ? NULL : oc_reuse_block(script->allocator, size);
  if (!reused) return allocate(script, block, old_size, size);
  script->memory = memory;
  return reused;
}

void oc_begin_memory_limit(oc_script *script) {
  script->memory = 0;
  script->memory_ceiling = usual_ceiling(script);
  script->allocate = lua_getallocf(script->L, &script->allocator);
  bool has_heap = script->allocate == oc_heap_allocate;
  lua_setallocf(script->L, has_heap ? allocate_from_heap : allocate, script);
}

void oc_end_memory_limit(const oc_script *script) {
  lua_setallocf(script->L, script->allocate, script->allocator);
}

oc_script *oc_limited_script(lua_State *L) {
  void *context = NULL;
  lua_Alloc function = lua_getallocf(L, &context);
  return function == allocate || function == allocate_from_heap ? context : NULL;
}
