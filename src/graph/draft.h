/* A program that is being edited. Its nodes, tensors, uses and bodies are numbered, a number never
 * changes, and each edit takes constant time. draft_program.h turns it into a program again.
 *
 * A node in a body reads the tensors of the bodies around it directly: a draft has no captures. */
#ifndef OC_DRAFT_H
#define OC_DRAFT_H

#include "graph/graph.h"

/* The first tensor stands for an operand that is left out, and the first body is the main graph. */
enum { OC_DRAFT_ABSENT = 0, OC_DRAFT_MAIN = 0 };

/* The ends of a doubly linked list, and a place in one. Each is a number, or OC_NONE. */
typedef struct oc_ends {
  uint32_t first, last;
} oc_ends;
typedef struct oc_neighbours {
  uint32_t previous, next;
} oc_neighbours;

typedef struct oc_draft_tensor {
  const oc_tensor *type; /* its dtype, shape and value */
  uint32_t node;         /* that makes it */
  oc_ends uses;
  uint32_t output_uses; /* how many of those are outputs of a body */
  uint32_t outer;       /* for an input of a body: what its owner passes, or OC_DRAFT_ABSENT */
  bool weight;          /* it is fixed before the run, or a view of what is */
  bool parameter;       /* it counts among the model's parameters */
} oc_draft_tensor;

/* One input of a node, or one output of a body. */
typedef struct oc_draft_use {
  oc_neighbours among; /* the uses of its tensor */
  uint32_t tensor;
  uint32_t node; /* OC_NONE for a body's output */
  uint32_t body;
} oc_draft_use;

typedef struct oc_draft_node {
  oc_neighbours among; /* the nodes of its body */
  oc_node node;        /* without its `edges` and `extra` */
  oc_node_extra extra;
  uint32_t body;
  uint32_t first_use;       /* its data inputs, then its captures */
  uint32_t first_output;    /* a tensor */
  const uint32_t *controls; /* the nodes that it waits for */
  uint32_t first_body, body_count;
  uint32_t step;        /* in the plan that the draft was made from, or OC_NONE */
  uint32_t replaced_by; /* a node, or OC_NONE */
  oc_declared *pinned;  /* NULL, or declared outputs that have been pinned in this draft */
  bool removed;
  bool was_read; /* an output has had a use, so the node is dropped when no use is left */
} oc_draft_node;

typedef struct oc_draft_output {
  uint32_t use;
  const char *name; /* or NULL */
  oc_declared declared;
} oc_draft_output;

/* The main graph, or the copy of a loop's body or of a branch that one node runs. */
typedef struct oc_draft_body {
  const oc_graph *source;
  const char *prefix; /* that a report puts before the names of its nodes */
  uint32_t owner;     /* a node, or OC_NONE */
  uint32_t parent;    /* a body, or OC_NONE */
  oc_ends nodes;
  OC_LIST(uint32_t) inputs; /* nodes */
  OC_LIST(oc_draft_output) outputs;
} oc_draft_body;

typedef struct oc_draft {
  oc_arena *arena;     /* holds the lists */
  oc_program *program; /* the one that it will become, which holds all that nodes point to */
  OC_LIST(oc_draft_node) nodes;
  OC_LIST(oc_draft_tensor) tensors;
  OC_LIST(oc_draft_use) uses;
  OC_LIST(oc_draft_body) bodies;
} oc_draft;

/* `program` is empty. `main` is the graph that the main body stands for. */
void oc_draft_init(oc_draft *draft, oc_arena *arena, oc_program *program, const oc_graph *main);

uint32_t oc_draft_add_body(oc_draft *draft, const oc_graph *source, uint32_t parent);

/* Adds a node after the node `previous` of a body, or first if that is OC_NONE. Its inputs are
 * absent and its outputs unknown. */
uint32_t oc_draft_add_node(oc_draft *draft, const oc_node *node, uint32_t body, uint32_t previous);

/* Adds an OC_INPUT or OC_WEIGHT node at the end of a body. */
uint32_t oc_draft_add_source(oc_draft *draft, uint32_t body, oc_role role, const char *name,
                             oc_declared declared);

/* Says that a weight is no parameter. */
void oc_draft_make_buffer(oc_draft *draft, uint32_t node);

void oc_draft_add_output(oc_draft *draft, uint32_t body, uint32_t tensor, const char *name);
void oc_draft_clear_outputs(oc_draft *draft, uint32_t body);

/* Makes a use read another tensor. */
void oc_draft_connect(oc_draft *draft, uint32_t use, uint32_t tensor);

/* Removes the node with all that is in its bodies. What reads its outputs goes on doing so. */
void oc_draft_remove(oc_draft *draft, uint32_t node);

/* Declares the node's outputs to be the tensors that it has now. */
void oc_draft_declare_outputs(oc_draft *draft, uint32_t node);

/* Gives a tensor a type of the program's pool, which holds against inference. So do the types that
 * its node's other outputs have now. */
void oc_draft_pin(oc_draft *draft, uint32_t tensor, const oc_tensor *type);

/* The same for dtypes alone. Shapes still follow the inputs, as they must from trip to trip. */
void oc_draft_pin_dtype(oc_draft *draft, uint32_t tensor, const oc_tensor *type);

/* A copy in the program's pool. */
const oc_tensor *oc_draft_keep(oc_draft *draft, const oc_tensor *type);

/* Whether it is an input of a loop's body or of a branch. */
bool oc_draft_is_argument(const oc_draft *draft, uint32_t tensor);

/* The body that a tensor is made in. */
uint32_t oc_draft_body_of(const oc_draft *draft, uint32_t tensor);

/* Whether `inner` is `outer` or lies within it, and so may read its tensors. */
bool oc_draft_encloses(const oc_draft *draft, uint32_t outer, uint32_t inner);

/* Names as a report gives them, put together in `arena` where need be. */
const char *oc_draft_node_name(oc_arena *arena, const oc_draft *draft, uint32_t node);
const char *oc_draft_tensor_name(oc_arena *arena, const oc_draft *draft, uint32_t tensor);

static inline oc_draft_node *oc_draft_node_at(const oc_draft *draft, uint32_t node) {
  return &draft->nodes.items[node];
}

static inline uint32_t oc_draft_use_count(const oc_draft_node *node) {
  return oc_use_count(&node->node);
}

/* The tensor of a node's input, counted from 0. */
static inline uint32_t oc_draft_input(const oc_draft *draft, const oc_draft_node *node,
                                      uint32_t input) {
  return draft->uses.items[node->first_use + input].tensor;
}

#endif
