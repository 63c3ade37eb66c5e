/* TensorFlow's nodes. They come in any order, so an input whose producer is yet to come waits until
 * the graph's end. */
#ifndef OC_TENSORFLOW_NODE_H
#define OC_TENSORFLOW_NODE_H

#include "read/protobuf/unpack.h"
#include "read/tensorflow/reader.h"

void oc_tf_nodes(oc_tf_body *body, oc_parts nodes);

bool oc_tf_is_placeholder(const oc_node *node);

#endif
