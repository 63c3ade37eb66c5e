/* Tied weights. An export lists a tied parameter under each of its names, and reads only one of
 * them. A parameter that is merely unused looks the same in the graph. */
#ifndef OC_PYTORCH_TIES_H
#define OC_PYTORCH_TIES_H

#include "read/pytorch/archive.h"
#include "read/pytorch/reader.h"

/* Leaves each tensor among the main graph's parameters once. The weights have their own names, as
 * in "head.weight", and their modules as scopes. */
void oc_pt2_count_ties_once(oc_pt2_reader *reader, oc_pt2_archive *archive);

#endif
