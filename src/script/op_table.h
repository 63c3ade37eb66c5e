/* One op from a host's table, which is like an op record. For use within a protected call. */
#ifndef OC_OP_TABLE_H
#define OC_OP_TABLE_H

#include "script/script.h"

/* Reads the table at the top of the script's stack. All that it gives lives in `program`. */
void oc_read_op_table(oc_node *node, const oc_tensor ***inputs, const oc_tensor ***outputs,
                      oc_script *script, oc_program *program);

#endif
