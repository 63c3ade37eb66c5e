/* The estimate of one op that is in no model. For use within a protected call. */
#ifndef OC_PASSES_SINGLE_OP_H
#define OC_PASSES_SINGLE_OP_H

#include "estimate/estimate.h"
#include "script/context.h"
#include "script/settings.h"

typedef struct oc_single_op {
  oc_program *program;   /* has its type and its attributes, and takes the rules' texts */
  oc_op_rules *op_rules; /* by the types of that program */
  oc_node node;          /* its name, type, attributes and counts of operands */
  const oc_tensor **inputs, **outputs;
  uint64_t weights; /* bit i is set if input i is a weight */
  bool read_name;   /* a rule has, so the estimate holds for no op of another name */
} oc_single_op;

/* Each result lives in the script's scratch arena. */

/* As an op record: one step, whose shapes are as given and whose operands are in main memory. */
const oc_estimate *oc_estimate_record(oc_single_op *op, oc_script *script,
                                      const oc_settings *settings);

/* These two make the op the only node of its program, which must have no graph yet, and replace its
 * outputs with the inferred ones. An output that is absent stands for one that is not declared. */
void oc_infer_single_op(oc_single_op *op, oc_script *script, const oc_settings *settings);
const oc_estimate *oc_estimate_in_graph(uint32_t *step, oc_single_op *op, oc_script *script,
                                        const oc_settings *settings);

#endif
