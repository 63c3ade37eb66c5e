/* How TensorFlow names a tensor: "name", "name:1", a function's "name:output:1", and "^name" for
 * the node itself. */
#ifndef OC_TENSORFLOW_REFERENCES_H
#define OC_TENSORFLOW_REFERENCES_H

#include "read/tensorflow/reader.h"

static inline bool oc_tf_is_control(const char *reference) { return *reference == '^'; }

/* False if nothing has the name. */
bool oc_tf_find(oc_terminal *out, const oc_tf_body *body, const char *reference);

/* Adds a result to the graph, or fails if nothing makes it. `tensor` is false where a control
 * result will do. */
oc_terminal *oc_tf_add_output(oc_tf_body *body, const char *name, const char *reference,
                              bool tensor);

#endif
