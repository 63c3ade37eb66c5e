/* MetaGraphDefs and SavedModels: a graph chosen by its tags, and outputs by a signature. */
#ifndef OC_TENSORFLOW_SAVED_MODEL_H
#define OC_TENSORFLOW_SAVED_MODEL_H

#include "read/common/reading.h"

void oc_read_meta_graph(oc_reading *reading);
void oc_read_saved_model(oc_reading *reading);

#endif
