/* A report's nodes and tensors, as a host sees them. */
#ifndef OC_API_NODES_H
#define OC_API_NODES_H

#include "api/document.h"
#include "estimate/estimate.h"

/* Sets the integer fields, and leaves the others as they are. */
void oc_view_numbers(opcost_node *out, const oc_line *line);

/* Sets what can be copied from a step as it stands: all but its tensors, names and bound. */
void oc_view_figures(opcost_node *out, const oc_estimate *estimate, uint32_t index);

/* A step without its tensors. Its names are put together in `arena`; with none, they are NULL. */
void oc_view_step(opcost_node *out, oc_arena *arena, const oc_estimate *estimate, uint32_t index);

/* A value of the plan, with its name. */
opcost_tensor oc_view_value(oc_arena *arena, const oc_plan *plan, uint32_t value);

/* The node with its tensors, as an object. */
void oc_put_node(oc_document *document, const opcost_node *node, bool unitless);

/* An oc_writer of the query's node. */
void oc_write_node(oc_document *document, const oc_query *query);

#endif
