#include "read/common/buffer.h"

#include <stdlib.h>

oc_buffer oc_buffer_new(oc_arena *arena) {
  return (oc_buffer){.guard = arena->guard, .data = oc_defer(arena, free)};
}

static void resize(oc_buffer *buffer, size_t capacity) {
  void *data = realloc(*buffer->data, capacity);
  if (!data) oc_fail(buffer->guard, OPCOST_ERROR_MEMORY, "out of memory");
  *buffer->data = data;
  buffer->capacity = capacity;
}

uint8_t *oc_buffer_room(oc_buffer *buffer, size_t count) {
  size_t wanted = buffer->size + count;
  if (wanted >= buffer->capacity) resize(buffer, wanted + buffer->size / 4 + 1);
  return (uint8_t *)*buffer->data + buffer->size;
}

oc_bytes_view oc_buffer_finish(oc_buffer *buffer) {
  resize(buffer, buffer->size + 1); /* realloc() frees what is resized to nothing */
  return (oc_bytes_view){*buffer->data, buffer->size};
}
