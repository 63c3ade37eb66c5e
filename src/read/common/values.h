/* The elements of small tensors, from the encodings that formats share. */
#ifndef OC_VALUES_H
#define OC_VALUES_H

#include "graph/tensor.h"
#include "read/common/bytes.h"

/* A tensor of these dims, with every negative one as OC_UNKNOWN_DIM. Fails past the rank limit. */
oc_tensor oc_draft_tensor(oc_arena *arena, oc_dtype dtype, const int64_t *dims, size_t rank);

/* True if the draft's shape is known, and its elements are numbers and few enough to keep. */
bool oc_keeps_value(size_t *count, const oc_tensor *draft);

/* An element from its bit pattern, which is in the low bits. */
oc_element oc_element_from_bits(oc_dtype dtype, uint64_t bits);

/* Little-endian elements of `width` bits each. NULL unless the bytes hold exactly `count`. */
oc_element *oc_elements_from_bytes(oc_arena *arena, oc_dtype dtype, int width, size_t count,
                                   oc_bytes_view bytes);

#endif
