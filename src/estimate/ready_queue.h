/* The steps that wait to run: first the one that has waited longest, and of those the first by
 * name. The clock seldom goes back, so most steps arrive in that order and join a plain queue. Only
 * the others need a heap. */
#ifndef OC_READY_QUEUE_H
#define OC_READY_QUEUE_H

#include "base/arena.h"

typedef struct oc_ready_step {
  int64_t since;
  uint32_t rank; /* of its name */
  uint32_t step;
} oc_ready_step;

typedef struct oc_ready_queue {
  size_t capacity;
  oc_ready_step *ring; /* in order */
  size_t first, ring_count;
  oc_ready_step *heap;
  size_t heap_count;
} oc_ready_queue;

oc_ready_queue oc_ready_queue_new(oc_arena *arena, size_t capacity);

static inline bool oc_has_ready_steps(const oc_ready_queue *queue) {
  return queue->ring_count || queue->heap_count;
}

void oc_add_ready_step(oc_ready_queue *queue, oc_ready_step entry);
oc_ready_step oc_take_ready_step(oc_ready_queue *queue);

#endif
