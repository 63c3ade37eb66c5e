/* A host's op as bytes, which are equal for ops that have equal estimates. Nothing here can fail,
 * so a result can be looked up outside a protected call. */
#ifndef OC_API_OP_KEY_H
#define OC_API_OP_KEY_H

#include "base/ring.h"
#include "opcost.h"

enum { OC_OP_KEY_BYTES = 4096 };

typedef struct oc_op_key {
  oc_ring_key nameless; /* it has no bytes if the op is not valid, or is too large for a key */
  char bytes[OC_OP_KEY_BYTES];
} oc_op_key;

/* All of the op but its names. `revision` stands for the engine's settings. */
void oc_make_op_key(oc_op_key *out, int64_t revision, const opcost_op *op,
                    const opcost_op_options *options);

/* The key of that op under one name, which may be NULL. It has no bytes if it is too large. */
oc_ring_key oc_key_with_name(oc_op_key *buffer, const char *name);

#endif
