/* A graph with Switch/Merge loops is inferred again until they settle. */
#ifndef OC_LOOPS_H
#define OC_LOOPS_H

#include "passes/infer/pass.h"

/* Calls oc_infer_once() as often as it takes for the edges that close loops to settle. */
void oc_infer_until_settled(oc_pass *p);

#endif
