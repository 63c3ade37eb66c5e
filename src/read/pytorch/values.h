/* What a graph records of its tensors and symbolic scalars. */
#ifndef OC_PYTORCH_VALUES_H
#define OC_PYTORCH_VALUES_H

#include "read/pytorch/reader.h"

/* Fills the graph's `values` from its JSON. */
void oc_pt2_list_values(oc_pt2_graph *in, const oc_json *json);

/* Fails if the graph records no such name. */
oc_pt2_value *oc_pt2_value_named(const oc_pt2_graph *in, const char *name);

/* The name that an argument refers to, as in {"as_tensor": {"name": "x"}} and
 * {"as_sym_int": {"as_name": "n"}}. NULL for any other, such as a literal or a list. */
const char *oc_pt2_name_in(const oc_json *argument);

/* A scalar is a tensor of rank 0. */
oc_declared oc_pt2_declare(oc_pt2_reader *reader, const oc_pt2_value *value);

/* The formula of {"expr_str": ..., "hint": ...}, interned. Its symbols are added to the trace. */
const char *oc_pt2_formula(oc_pt2_reader *reader, const oc_json *expression);

/* By the number that the schema's ScalarType has for it. */
oc_dtype oc_pt2_dtype(int64_t scalar_type);

#endif
