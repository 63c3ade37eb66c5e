/* Calls of cost and annotation rules. */
#ifndef OC_ASK_COST_H
#define OC_ASK_COST_H

#include "estimate/work.h"
#include "script/context.h"
#include "script/reads.h"

/* `out` has its operand arrays already. With a `trace`, the stack index of a list, each rule that
 * takes part is added to that list. */
void oc_ask_cost(oc_work *out, oc_reads *reads, const oc_context *context, uint32_t step,
                 int trace);

/* Runs the annotate rules of every step, in order. */
void oc_annotate(oc_reads *reads, const oc_context *context);

#endif
