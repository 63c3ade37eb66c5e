#include "script/heap.h"

#include <stdlib.h>
#include <string.h>

enum { SLAB_BYTES = 64 * 1024 };

static void *cut_from_slab(oc_heap *heap, size_t size) {
  size = (size + OC_GRAIN - 1) / OC_GRAIN * OC_GRAIN;
  if (!heap->next || size > (size_t)(heap->end - heap->next)) {
    oc_heap_block *slab = malloc(SLAB_BYTES);
    if (!slab) return NULL;
    slab->next = heap->slabs;
    heap->slabs = slab;
    heap->next = (char *)slab + OC_GRAIN;
    heap->end = (char *)slab + SLAB_BYTES;
  }
  heap->next += size;
  return heap->next - size;
}

static void *take(oc_heap *heap, size_t size) {
  if (size > OC_LARGEST_POOLED) return malloc(size);
  void *block = oc_reuse_block(heap, size);
  return block ? block : cut_from_slab(heap, size);
}

static void give_back(oc_heap *heap, void *block, size_t size) {
  if (size > OC_LARGEST_POOLED)
    free(block);
  else
    oc_give_back_block(heap, block, size);
}

void *oc_heap_allocate(void *heap, void *block, size_t old_size, size_t size) {
  if (!size) {
    if (block) give_back(heap, block, old_size);
    return NULL;
  }
  if (!block) return take(heap, size);
  if (size > OC_LARGEST_POOLED && old_size > OC_LARGEST_POOLED) return realloc(block, size);
  void *moved = take(heap, size);
  if (!moved) return NULL;
  memcpy(moved, block, size < old_size ? size : old_size);
  give_back(heap, block, old_size);
  return moved;
}

void oc_heap_free(oc_heap *heap) {
  for (oc_heap_block *slab = heap->slabs, *next = NULL; slab; slab = next) {
    next = slab->next;
    free(slab);
  }
}
