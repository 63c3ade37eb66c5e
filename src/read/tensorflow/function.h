/* TensorFlow's function library. A function is read when something first names it, so one that is
 * never used cannot fail. */
#ifndef OC_TENSORFLOW_FUNCTION_H
#define OC_TENSORFLOW_FUNCTION_H

#include "read/protobuf/unpack.h"
#include "read/tensorflow/reader.h"

void oc_tf_list_functions(oc_tf *reader, oc_parts libraries);
/* NULL if the library has no such function, or one that cannot be entered. */
const oc_graph *oc_tf_function(oc_tf_body *caller, const char *name, const oc_attr *attrs);

#endif
