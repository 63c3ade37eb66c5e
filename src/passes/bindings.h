/* What a caller has said of a model's tensors. */
#ifndef OC_BINDINGS_H
#define OC_BINDINGS_H

#include "estimate/measured.h"
#include "graph/graph.h"

typedef struct oc_input_binding {
  const char *name; /* as the caller first gave it */
  uint32_t node;
  int rank; /* OC_UNKNOWN_RANK if no shape is given */
  int64_t dims[OC_MAX_RANK];
  bool has_value;
  OC_LIST(oc_element) value;
} oc_input_binding;

typedef struct oc_tensor_place {
  uint32_t graph; /* its id */
  oc_edge edge;
} oc_tensor_place;

typedef struct oc_bindings {
  oc_arena *arena; /* holds all that is below, but for the program and the measurements */
  const oc_program *program;
  oc_pool texts;   /* the names and formulas that the caller has given */
  oc_map dims;     /* by name: the `number` is the size, or OC_UNKNOWN_DIM */
  oc_map formulas; /* by a dim's name: NULL, or its formula; see dim_formulas.h */
  oc_map inputs;   /* by node: an oc_input_binding */
  oc_map inner;    /* by oc_tensor_place: the same for any other tensor */
  oc_map donated;  /* by name, the input nodes that the caller gives up */
  OC_LIST(oc_terminal) fetches;
  bool shapes_variable;                /* the shape of some variable is given */
  const oc_measurements *measurements; /* NULL, or those whose profiles may settle sizes */
  const void *rewrites;                /* NULL, or the key under which the script has their list */
} oc_bindings;

/* Nothing is bound yet, and the dims that the program's inputs name are listed. */
oc_bindings *oc_bindings_new(oc_arena *arena, const oc_program *program);

/* The same bindings for the same program, or for an edited copy of it, in which they follow their
 * names. What was bound to a tensor that has gone is dropped. Fetches are not copied. */
oc_bindings *oc_bindings_copy(oc_arena *arena, const oc_bindings *from, const oc_program *program);
/* Fails if the program no longer has what was fetched. */
void oc_copy_fetches(oc_bindings *bindings, const oc_bindings *from);

/* Each fails on a name that the model does not have, and suggests one that it has. */
oc_entry *oc_dim_entry(oc_bindings *bindings, const char *name); /* its entry of `dims` */
void oc_bind_dim(oc_bindings *bindings, const char *name, int64_t size);
void oc_bind_input(oc_bindings *bindings, const opcost_tensor *input);
void oc_bind_value(oc_bindings *bindings, const opcost_tensor *input);
void oc_bind_donation(oc_bindings *bindings, const char *name);
void oc_bind_fetch(oc_bindings *bindings, const char *name);

/* NULL if nothing is said of that node of the main graph. */
const oc_input_binding *oc_binding_of(const oc_bindings *bindings, uint32_t node);
/* The same for a tensor of any graph that is no input of the model. */
const oc_input_binding *oc_inner_binding(const oc_bindings *bindings, oc_tensor_place place);

#endif
