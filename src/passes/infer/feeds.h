/* The model's inputs, as the file declares them and the caller binds them. */
#ifndef OC_FEEDS_H
#define OC_FEEDS_H

#include "passes/infer/inference.h"
#include "passes/infer/variables.h"

/* The tensor of a node of the main graph. `named` holds the variables of named dims. Each dim that
 * stays unknown is added to the inference's `unbound`. */
const oc_tensor *oc_fed_tensor(oc_inference *inference, oc_variables *variables, oc_map *named,
                               uint32_t node);

#endif
