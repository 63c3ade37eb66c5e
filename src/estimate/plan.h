/* A program with its shapes inferred, pruned, and its calls and bodies laid out flat: one list of
 * steps in a valid order. Everything after shape inference works on this. */
#ifndef OC_PLAN_H
#define OC_PLAN_H

#include "graph/graph.h"

typedef struct oc_function {
  const char *name; /* NULL for a main graph that is no function */
  const oc_tensor *const *arguments;
  size_t argument_count;
} oc_function;

/* One laid-out copy of a graph. Its steps are those from `first` up to `end`. */
typedef struct oc_frame {
  const char *prefix;     /* of its nodes' names */
  const char *scope;      /* of its owner, for nodes that have none; or NULL */
  const char *call_scope; /* of the call of its function, for relative scopes; or NULL */
  const oc_function *function;
  const char *guess; /* why its place in the estimate is a guess, or NULL */
  int64_t times;     /* for each run of its owner */
  uint32_t first, end;
  uint32_t owner;   /* the step that enters it, which comes after it; or OC_NONE */
  bool alternative; /* of its owner's alternatives, only the most expensive counts */
  bool repeat;      /* its graph is laid out earlier too, where its weights are counted */
} oc_frame;

typedef struct oc_value {
  const oc_tensor *tensor;
  const oc_node *node; /* that makes it, in the original plan; NULL for an absent input */
  uint32_t producer;   /* a step, or OC_NONE */
  uint32_t same_as;    /* an earlier value whose memory it is, across a frame's edge; or OC_NONE */
  /* For an output of a loop or a branch: the body's result that it may share memory with; or 0. */
  uint32_t result;
  bool fetched;
  bool fed; /* it is an input of the model */
} oc_value;

/* Its links are the values of its node's data inputs, then the values that it only keeps alive
 * (captures, and results of its bodies), then the steps that it follows by control edges. */
typedef struct oc_step {
  const oc_node *node;
  const oc_frame *frame;
  const char *scope; /* its whole module path, or NULL */
  const char *guess; /* why `runs` is a guess, or NULL */
  int64_t runs;
  uint32_t first_link, use_count, control_count;
  uint32_t first_inner; /* its bodies have the values from here up to `first_output` */
  uint32_t first_output;
  uint16_t output_count;
  bool enters;
  bool isolated; /* as in oc_inferred */
} oc_step;

/* A tensor that the model stores, and that no step makes. */
typedef struct oc_weight {
  int64_t elements, bytes;
  uint32_t value; /* OC_NONE if no step needs it */
  bool parameter;
} oc_weight;

typedef struct oc_plan_output {
  const char *name; /* NULL: the value's own */
  uint32_t value;
} oc_plan_output;

/* The steps that read each of a set of things: those of i are items[starts[i]] up to starts[i+1],
 * once for each edge. */
typedef struct oc_readers {
  uint32_t *starts, *items;
} oc_readers;

typedef struct oc_plan {
  oc_arena *arena;
  OC_LIST(oc_step) steps;
  OC_LIST(oc_value) values;
  OC_LIST(uint32_t) links;
  OC_LIST(oc_frame *) frames; /* each after those within it */
  OC_LIST(oc_plan_output) outputs;
  OC_LIST(oc_weight) weights;
  bool records;
  bool has_streams, has_phases; /* some step's node names one */

  struct oc_plan *original;        /* NULL, or the plan whose links and names this one shares */
  oc_readers consumers, followers; /* made on demand, by the functions below */
  const uint32_t *name_order;
} oc_plan;

void oc_list_consumers(oc_plan *plan);

/* By value. */
static inline const oc_readers *oc_plan_consumers(oc_plan *plan) {
  if (!plan->consumers.starts) oc_list_consumers(plan);
  return &plan->consumers;
}

const oc_readers *oc_plan_followers(oc_plan *plan); /* by step, through control edges */
const uint32_t *oc_plan_name_order(oc_plan *plan);  /* the steps, in byte order of their names */

/* A plan in `arena` with steps of its own, whose nodes may be replaced by others with the same
 * names and edges. It shares what it can with its original. */
oc_plan oc_plan_copy(oc_arena *arena, oc_plan *plan);

/* For such a copy: gives a value another tensor. */
void oc_plan_set_tensor(oc_plan *plan, uint32_t value, const oc_tensor *tensor);

/* Turns each step's own `runs` and `guess` into those that hold with its frames around it. */
void oc_plan_settle_runs(oc_plan *plan);

/* The step that one of a step's links makes it wait for, or OC_NONE. */
uint32_t oc_linked_step(const oc_plan *plan, const oc_step *step, uint32_t link);

/* Names as a report gives them. They are put together in `arena` where need be. */
const char *oc_step_name(oc_arena *arena, const oc_step *step);
const char *oc_value_name(oc_arena *arena, const oc_plan *plan, uint32_t value);

static inline const uint32_t *oc_step_links(const oc_plan *plan, const oc_step *step) {
  return plan->links.items + step->first_link;
}

#endif
