/* The memory of a Lua state of our own. Lua says how large a block is when it frees it, so small
 * ones need no header: each size has a list of free blocks. That takes a fifth off the time of a
 * rule, against malloc(). */
#ifndef OC_HEAP_H
#define OC_HEAP_H

#include <stddef.h>

#ifdef OC_CHECKED_MEMORY
enum { OC_LARGEST_POOLED = 0 }; /* a sanitizer must see each block */
#else
enum { OC_LARGEST_POOLED = 512 };
#endif
enum { OC_GRAIN = 16 }; /* bytes; the sizes of pooled blocks are its multiples */

typedef struct oc_heap_block {
  struct oc_heap_block *next;
} oc_heap_block;

/* Start one zeroed. */
typedef struct oc_heap {
  oc_heap_block *free[OC_LARGEST_POOLED / OC_GRAIN + 1]; /* by size in grains */
  oc_heap_block *slabs;
  char *next, *end; /* the unused part of the latest slab */
} oc_heap;

/* A lua_Alloc, whose context is the heap. */
void *oc_heap_allocate(void *heap, void *block, size_t old_size, size_t size);
/* Frees what it holds, once every block has been given back. */
void oc_heap_free(oc_heap *heap);

/* These three are for sizes from 1 to OC_LARGEST_POOLED. */
static inline oc_heap_block **oc_free_list(oc_heap *heap, size_t size) {
  return &heap->free[(size + OC_GRAIN - 1) / OC_GRAIN];
}

/* NULL if no block of that size is free. */
static inline void *oc_reuse_block(oc_heap *heap, size_t size) {
  oc_heap_block **list = oc_free_list(heap, size);
  oc_heap_block *block = *list;
  if (!block) return NULL;
  *list = block->next;
  __builtin_prefetch(block->next, 1); /* it has been free since the last collection */
  return block;
}

static inline void oc_give_back_block(oc_heap *heap, void *block, size_t size) {
  oc_heap_block **list = oc_free_list(heap, size);
  ((oc_heap_block *)block)->next = *list;
  *list = block;
}

#endif
