/* Shape inference: the main graph for its bindings, and other graphs for their arguments. */
#ifndef OC_INFER_GRAPH_H
#define OC_INFER_GRAPH_H

#include "passes/infer/inference.h"

void oc_inference_init(oc_inference *inference, const oc_context *context,
                       const oc_bindings *bindings, oc_arena *scratch);

const oc_instance *oc_infer_main(oc_inference *inference);

/* As it is first called, else for the inputs that it declares. */
const oc_instance *oc_infer_function(oc_inference *inference, const oc_graph *graph);

#endif
