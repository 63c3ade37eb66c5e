#include "passes/infer/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t with_shape(uint64_t digest, const oc_tensor *tensor) {
  size_t rank = tensor->rank > 0 ? (size_t)tensor->rank : 0;
  digest = XXH3_64bits_withSeed(&tensor->rank, sizeof tensor->rank, digest);
  return XXH3_64bits_withSeed(tensor->dims, rank * sizeof *tensor->dims, digest);
}

static uint64_t with_node(uint64_t digest, const oc_inferred *node) {
  for (uint32_t port = 0; port < node->count; port++) {
    const oc_tensor *output = node->outputs[port];
    digest = with_shape(digest, output);
    if (!output->known) digest = with_shape(digest, oc_tensor_assumed(output));
  }
  for (size_t i = 0; node->shaping && i < node->shaping->bodies.count; i++) {
    const oc_body *body = &node->shaping->bodies.items[i];
    const uint64_t words[] = {body->graph->id, body->digest, (uint64_t)body->times,
                              body->guess != NULL};
    digest = XXH3_64bits_withSeed(words, sizeof words, digest);
  }
  return digest;
}

uint64_t oc_digest(const oc_instance *instance, const uint32_t *demand) {
  uint64_t digest = 0;
  for (size_t i = 0; i < instance->graph->nodes.count; i++)
    if (demand[i]) digest = with_node(digest, &instance->nodes[i]);
  return digest;
}
