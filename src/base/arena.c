#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* AddressSanitizer sees a block as one object. To let it see an overrun within one, whatever has
 * not been handed out is poisoned, and a gap follows each allocation. */
#ifdef OC_POISON_ARENAS
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { RED_ZONE = 0 };
#endif

/* In bytes. A sanitizer must see every block freed, so it gets no spares. */
enum { FIRST_BLOCK = 4096, LARGEST_BLOCK = 256 << 10, LARGEST_SPARE = RED_ZONE ? 0 : 2 << 20 };

typedef struct oc_block {
  struct oc_block *next, *previous;
  size_t size;
  char bytes[];
} oc_block;

typedef struct oc_cleanup {
  struct oc_cleanup *next;
  void (*release)(void *);
  void *resource;
} oc_cleanup;

static _Noreturn void out_of_memory(const oc_arena *arena) {
  oc_fail(arena->guard, OPCOST_ERROR_MEMORY, "out of memory");
}

static void link_block(oc_arena *arena, oc_block *block) {
  block->previous = NULL;
  block->next = arena->blocks;
  if (block->next) block->next->previous = block;
  arena->blocks = block;
  arena->held += block->size;
}

static void unlink_block(oc_arena *arena, const oc_block *block) {
  if (block->previous)
    block->previous->next = block->next;
  else
    arena->blocks = block->next;
  if (block->next) block->next->previous = block->previous;
  arena->held -= block->size;
}

static oc_block *take_spare(oc_spares *spares, size_t size) {
  if (!spares || size < OC_OWN_BLOCK) return NULL;
  for (size_t i = 0; i < OC_COUNT(spares->blocks); i++) {
    oc_block *block = spares->blocks[i];
    if (!block || block->size != size) continue;
    spares->blocks[i] = NULL;
    return block;
  }
  return NULL;
}

static void free_block(oc_spares *spares, oc_block *block) {
  if (!spares || block->size < OC_OWN_BLOCK || block->size > LARGEST_SPARE) {
    free(block);
    return;
  }
  oc_block **slot = &spares->blocks[spares->next++ % OC_COUNT(spares->blocks)];
  free(*slot);
  *slot = block;
}

void oc_spares_free(oc_spares *spares) {
  for (size_t i = 0; i < OC_COUNT(spares->blocks); i++) free(spares->blocks[i]);
}

static char *add_block(oc_arena *arena, size_t size, bool zeroed) {
  if (arena->limit && arena->held + size > arena->limit)
    oc_fail(arena->guard, OPCOST_ERROR_LIMIT, "it needs more than the limit of %zu MiB of memory",
            arena->limit >> 20);
  oc_block *block = take_spare(arena->spares, size);
  if (block && zeroed) memset(block->bytes, 0, size);
  if (!block) block = zeroed ? calloc(1, sizeof *block + size) : malloc(sizeof *block + size);
  if (!block) out_of_memory(arena);
  block->size = size;
  link_block(arena, block);
  return block->bytes;
}

static size_t checked_size(const oc_arena *arena, size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4) out_of_memory(arena);
  return bytes;
}

void *oc_alloc_slowly(oc_arena *arena, size_t count, size_t size) {
  size_t bytes = checked_size(arena, count, size);
  if (bytes >= OC_OWN_BLOCK) return add_block(arena, bytes, true);
  size_t room = (bytes + RED_ZONE + OC_ALIGNMENT - 1) / OC_ALIGNMENT * OC_ALIGNMENT;
  if (!arena->next || room > (size_t)(arena->end - arena->next)) {
    size_t block = FIRST_BLOCK + room + (arena->held < LARGEST_BLOCK ? arena->held : LARGEST_BLOCK);
    arena->next = add_block(arena, block, true);
    arena->end = arena->next + block;
    ASAN_POISON_MEMORY_REGION(arena->next, block);
  }
  ASAN_UNPOISON_MEMORY_REGION(arena->next, bytes);
  arena->next += room;
  return arena->next - room;
}

void *oc_copy(oc_arena *arena, const void *items, size_t count, size_t size) {
  size_t bytes = checked_size(arena, count, size);
  void *copy = bytes >= OC_OWN_BLOCK ? add_block(arena, bytes, false) : oc_alloc(arena, bytes, 1);
  return bytes ? memcpy(copy, items, bytes) : copy;
}

char *oc_copy_text(oc_arena *arena, const char *text, size_t length) {
  char *copy = oc_alloc(arena, length + 1, 1);
  return length ? memcpy(copy, text, length) : copy;
}

char *oc_format(oc_arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = oc_alloc(arena, size, 1);
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

void **oc_defer(oc_arena *arena, void (*release)(void *)) {
  oc_cleanup *cleanup = OC_NEW(arena, oc_cleanup, 1);
  *cleanup = (oc_cleanup){.next = arena->cleanups, .release = release};
  arena->cleanups = cleanup;
  return &cleanup->resource;
}

static void free_child(void *child) { oc_arena_free(child); }

oc_arena *oc_arena_child(oc_arena *parent) {
  oc_arena *child = OC_NEW(parent, oc_arena, 1);
  child->guard = parent->guard;
  child->spares = parent->spares;
  *oc_defer(parent, free_child) = child;
  return child;
}

void oc_arena_retain(oc_arena *shared) { shared->references++; }

void oc_arena_release(oc_arena *shared) {
  if (--shared->references) return;
  oc_arena_free(shared);
  free(shared);
}

static void release_held(void *shared) { oc_arena_release(shared); }

oc_arena *oc_arena_shared(oc_arena *holder) {
  void **slot = oc_defer(holder, release_held);
  oc_arena *shared = malloc(sizeof *shared);
  if (!shared) out_of_memory(holder);
  *shared = (oc_arena){.guard = holder->guard, .references = 1};
  *slot = shared;
  return shared;
}

void oc_arena_hold(oc_arena *holder, oc_arena *shared) {
  *oc_defer(holder, release_held) = shared;
  oc_arena_retain(shared);
}

void *oc_enlarge(oc_arena *arena, void *items, size_t wanted, size_t *capacity, size_t size) {
  size_t old_bytes = *capacity * size;
  size_t larger = 2 * *capacity + 4;
  if (wanted > larger) larger = wanted;
  void *grown = oc_alloc(arena, larger, size);
  if (old_bytes) memcpy(grown, items, old_bytes);
  if (old_bytes >= OC_OWN_BLOCK) {
    oc_block *block = (oc_block *)((char *)items - offsetof(oc_block, bytes));
    unlink_block(arena, block);
    free(block);
  } else if (old_bytes) {
    ASAN_POISON_MEMORY_REGION(items, old_bytes);
  }
  *capacity = larger;
  return grown;
}

/* Frees every block but the one that ends at `kept_end`, which it returns. */
static oc_block *release_all(oc_arena *arena, const char *kept_end) {
  oc_block *kept = NULL;
  for (const oc_cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next)
    if (cleanup->resource) cleanup->release(cleanup->resource);
  for (oc_block *block = arena->blocks, *next = NULL; block; block = next) {
    next = block->next;
    if (block->bytes + block->size == kept_end)
      kept = block;
    else
      free_block(arena->spares, block);
  }
  arena->held = 0;
  arena->next = arena->end = NULL;
  arena->blocks = NULL;
  arena->cleanups = NULL;
  return kept;
}

void oc_arena_free(oc_arena *arena) { release_all(arena, NULL); }

void oc_arena_reset(oc_arena *arena) {
  const char *used_end = arena->next;
  oc_block *kept = release_all(arena, arena->end);
  if (!kept) return;
  size_t used = (size_t)(used_end - kept->bytes);
  ASAN_UNPOISON_MEMORY_REGION(kept->bytes, used);
  memset(kept->bytes, 0, used);
  ASAN_POISON_MEMORY_REGION(kept->bytes, used);
  link_block(arena, kept);
  arena->next = kept->bytes;
  arena->end = kept->bytes + kept->size;
}
