/* An ONNX model: its opsets, its functions and its main graph. */
#ifndef OC_ONNX_MODEL_H
#define OC_ONNX_MODEL_H

#include "read/common/reading.h"
#include "read/protobuf/schema.h"

extern const oc_schema oc_onnx_schema;

void oc_read_onnx(oc_reading *reading);

#endif
