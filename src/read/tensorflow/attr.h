/* TensorFlow's attributes. */
#ifndef OC_TENSORFLOW_ATTR_H
#define OC_TENSORFLOW_ATTR_H

#include "read/common/attrs.h"
#include "read/protobuf/unpack.h"
#include "read/tensorflow/reader.h"
#include "tensorflow.pb-c.h"

/* The attributes of one node. */
typedef struct oc_tf_attrs {
  oc_fields fields;
  const oc_attr *output_shapes, *op_key; /* NULL if it has none */
  bool uncacheable;                      /* one of them depends on more than its bytes */
  bool has_ignored; /* such as a name, which no other node is likely to repeat */
} oc_tf_attrs;

oc_tf_attrs oc_tf_read_attrs(oc_tf_body *body, oc_parts entries);
/* NULL for no value. */
const oc_attr *oc_tf_attr(oc_tf_body *body, const OcTf__AttrValue *value);
/* The dtype that an attribute names; OC_UNKNOWN if it is NULL or anything else. */
oc_dtype oc_tf_named_dtype(const oc_attr *attr);

#endif
