/* A torch.export archive (.pt2), as torch 2.6 and later write it. */
#ifndef OC_PYTORCH_PROGRAM_H
#define OC_PYTORCH_PROGRAM_H

#include "read/common/reading.h"

void oc_read_pt2(oc_reading *reading);

#endif
