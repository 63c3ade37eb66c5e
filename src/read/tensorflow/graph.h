/* A GraphDef. */
#ifndef OC_TENSORFLOW_GRAPH_H
#define OC_TENSORFLOW_GRAPH_H

#include "read/common/bytes.h"
#include "read/common/reading.h"
#include "read/tensorflow/reader.h"

void oc_read_graph_def(oc_reading *reading);

/* Reads a GraphDef that is part of a larger message. */
void oc_tf_main_graph(oc_tf *reader, oc_bytes_view graph_def);

#endif
