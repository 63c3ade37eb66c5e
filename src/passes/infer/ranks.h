/* The tensors of one graph whose rank is unknown, and what later ops have said of their shapes.
 * This is kept beside the tensors and not in them, so that equal ops still look equal. */
#ifndef OC_RANKS_H
#define OC_RANKS_H

#include "passes/infer/instance.h"
#include "passes/infer/variables.h"

/* Tensors that have one shape are joined in a set, which one of them represents. */
typedef struct oc_unranked {
  uint32_t joined_to;
  bool disputed; /* two ops want different shapes, as the branches of a test of the rank do */
  const oc_tensor *shaped; /* NULL, or a tensor with the shape */
} oc_unranked;

typedef struct oc_ranks {
  oc_variables *variables;
  oc_arena *arena;
  OC_LIST(oc_unranked) tensors;
} oc_ranks;

/* Takes in a node that was just inferred: its outputs, and what its rule said of its inputs. */
void oc_note_ranks(oc_ranks *ranks, const oc_instance *instance, uint32_t index);
/* Gives the outputs the shapes that have been learnt. This comes last, so that no rule has met a
 * shape that a later op disputes. */
void oc_apply_ranks(const oc_ranks *ranks, const oc_instance *instance);

#endif
