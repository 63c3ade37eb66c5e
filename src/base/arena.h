/* Memory that dies together. Allocation never returns NULL: it fails through the guard. */
#ifndef OC_ARENA_H
#define OC_ARENA_H

#include "base/guard.h"

/* Blocks that arenas have freed, for the next that asks for the same sizes. In a loop of small
 * estimates, malloc() would hand them back to the system and fault them in again every time. */
typedef struct oc_spares {
  struct oc_block *blocks[16];
  size_t next;
} oc_spares;

void oc_spares_free(oc_spares *spares);

/* Start one as `(oc_arena){.guard = guard}`. */
typedef struct oc_arena {
  oc_guard *guard;
  oc_spares *spares; /* or NULL; its children share them */
  size_t limit;      /* bytes that it may hold; 0 is no limit */
  size_t held;
  char *next, *end;
  struct oc_block *blocks;
  struct oc_cleanup *cleanups;
  size_t references; /* of a shared arena */
} oc_arena;

/* Requests of OC_OWN_BLOCK bytes or more get a block to themselves, so that a list can give back
 * the memory that it has outgrown. */
enum { OC_ALIGNMENT = 8, OC_OWN_BLOCK = 16 * 1024 };

void *oc_alloc_slowly(oc_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

/* Zeroed, and aligned for pointers, doubles and 64-bit integers. */
static inline __attribute__((returns_nonnull)) void *oc_alloc(oc_arena *arena, size_t count,
                                                              size_t size) {
#ifndef OC_CHECKED_MEMORY
  size_t bytes = 0;
  if (!__builtin_mul_overflow(count, size, &bytes) && bytes < OC_OWN_BLOCK) {
    size_t room = (bytes + OC_ALIGNMENT - 1) / OC_ALIGNMENT * OC_ALIGNMENT;
    if (room < (uintptr_t)arena->end - (uintptr_t)arena->next) {
      arena->next += room;
      return arena->next - room;
    }
  }
#endif
  return oc_alloc_slowly(arena, count, size);
}

#define OC_NEW(arena, type, count) ((type *)oc_alloc(arena, count, sizeof(type)))

void *oc_copy(oc_arena *arena, const void *items, size_t count, size_t size);
char *oc_copy_text(oc_arena *arena, const char *text, size_t length);
char *oc_format(oc_arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Returns a slot for a resource that is yet to be acquired. release(*slot) runs when the arena is
 * emptied, unless the slot is NULL. */
void **oc_defer(oc_arena *arena, void (*release)(void *));

/* An arena that can be freed early, and is freed with its parent at the latest. */
oc_arena *oc_arena_child(oc_arena *parent);

/* A shared arena is freed with its last reference. A new one has one, which `holder` keeps until
 * it is emptied. So a call that makes one with its scratch arena, and then fails, leaks nothing. */
oc_arena *oc_arena_shared(oc_arena *holder);
void oc_arena_hold(oc_arena *holder, oc_arena *shared);
/* A reference that the caller keeps, and gives back itself. */
void oc_arena_retain(oc_arena *shared);
void oc_arena_release(oc_arena *shared);

/* Frees all that it holds; the arena can be used again. */
void oc_arena_free(oc_arena *arena);
/* The same, but keeps its latest block: for scratch memory in a loop. */
void oc_arena_reset(oc_arena *arena);

/* A growing array in an arena. Start one zeroed. Pushing may move the items. */
#define OC_LIST(type)                                                                              \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }
/* Appends a zeroed item and returns its address. */
#define OC_PUSH(arena, list)                                                                       \
  ((list).items =                                                                                  \
       oc_grow(arena, (list).items, (list).count + 1, &(list).capacity, sizeof *(list).items),     \
   &(list).items[(list).count++])
#define OC_RESERVE(arena, list, wanted)                                                            \
  ((list).items = oc_grow(arena, (list).items, wanted, &(list).capacity, sizeof *(list).items))

void *oc_enlarge(oc_arena *arena, void *items, size_t wanted, size_t *capacity, size_t size);

static inline void *oc_grow(oc_arena *arena, void *items, size_t wanted, size_t *capacity,
                            size_t size) {
  if (wanted <= *capacity) return items;
  return oc_enlarge(arena, items, wanted, capacity, size);
}

#endif
