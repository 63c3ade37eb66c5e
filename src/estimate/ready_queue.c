#include "estimate/ready_queue.h"

oc_ready_queue oc_ready_queue_new(oc_arena *arena, size_t capacity) {
  return (oc_ready_queue){.capacity = capacity,
                          .ring = OC_NEW(arena, oc_ready_step, capacity),
                          .heap = OC_NEW(arena, oc_ready_step, capacity)};
}

static bool before(oc_ready_step a, oc_ready_step b) {
  return a.since != b.since ? a.since < b.since : a.rank < b.rank;
}

static size_t parent_of(size_t place) { return (place - 1) / 2; }

static void push_heap(oc_ready_queue *queue, oc_ready_step entry) {
  oc_ready_step *heap = queue->heap;
  size_t place = queue->heap_count++;
  while (place && before(entry, heap[parent_of(place)])) {
    heap[place] = heap[parent_of(place)];
    place = parent_of(place);
  }
  heap[place] = entry;
}

static oc_ready_step pop_heap(oc_ready_queue *queue) {
  oc_ready_step *heap = queue->heap;
  size_t count = --queue->heap_count;
  oc_ready_step first = heap[0];
  oc_ready_step last = heap[count];
  size_t place = 0;
  for (size_t child = 1; child < count; child = 2 * place + 1) {
    if (child + 1 < count && before(heap[child + 1], heap[child])) child++;
    if (!before(heap[child], last)) break;
    heap[place] = heap[child];
    place = child;
  }
  heap[place] = last;
  return first;
}

/* The place in the ring that is so many after its first. */
static size_t ring_place(const oc_ready_queue *queue, size_t offset) {
  size_t place = queue->first + offset;
  return place < queue->capacity ? place : place - queue->capacity;
}

void oc_add_ready_step(oc_ready_queue *queue, oc_ready_step entry) {
  size_t count = queue->ring_count;
  if (count && before(entry, queue->ring[ring_place(queue, count - 1)])) {
    push_heap(queue, entry);
    return;
  }
  queue->ring[ring_place(queue, count)] = entry;
  queue->ring_count++;
}

oc_ready_step oc_take_ready_step(oc_ready_queue *queue) {
  if (!queue->ring_count) return pop_heap(queue);
  oc_ready_step first = queue->ring[queue->first];
  if (queue->heap_count && before(queue->heap[0], first)) return pop_heap(queue);
  queue->first = ring_place(queue, 1);
  queue->ring_count--;
  return first;
}
