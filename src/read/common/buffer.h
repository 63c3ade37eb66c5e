/* Bytes whose number is not known in advance, and may be large. Unlike an arena's list, a buffer
 * grows in place, so it never needs room for two copies. */
#ifndef OC_COMMON_BUFFER_H
#define OC_COMMON_BUFFER_H

#include "base/arena.h"
#include "read/common/bytes.h"

typedef struct oc_buffer {
  oc_guard *guard;
  void **data; /* the arena frees it */
  size_t size, capacity;
} oc_buffer;

oc_buffer oc_buffer_new(oc_arena *arena);

/* Returns room for `count` more bytes. Add to `size` as many as were filled. */
uint8_t *oc_buffer_room(oc_buffer *buffer, size_t count);

/* Gives back the spare room. The bytes last as long as the arena. */
oc_bytes_view oc_buffer_finish(oc_buffer *buffer);

#endif
