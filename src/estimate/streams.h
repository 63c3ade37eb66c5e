/* When each step of an in-order schedule starts. Steps of one stream run one after another, and
 * streams run side by side: a step waits only for its own stream and for its inputs. */
#ifndef OC_STREAMS_H
#define OC_STREAMS_H

#include "estimate/estimate.h"

/* Moves each line's start from where one stream would have it, and finds the time that this saves.
 * It changes nothing if no node names a stream. */
void oc_overlap_streams(oc_estimate *estimate);

#endif
