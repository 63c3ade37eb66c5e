/* The modules of an MLIR file: their functions, the main one, and its inputs. */
#ifndef OC_MLIR_MODULE_H
#define OC_MLIR_MODULE_H

#include "read/common/bytes.h"
#include "read/common/reading.h"

/* True if text that starts like this, after any comments, can only be MLIR. */
bool oc_opens_mlir(oc_bytes_view start);

/* A syntax error starts with line and column. */
void oc_read_mlir(oc_reading *reading);

#endif
