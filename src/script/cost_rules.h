/* Runs an op's cost rules, from the top layer down. */
#ifndef OC_COST_RULES_H
#define OC_COST_RULES_H

#include "script/call.h"

/* The reason with which work says that its op lacks a rule. */
#define OC_NO_COST_RULE "no cost rule"

/* Within a call for the op at a stack index: pushes some values, the last of which is the table of
 * work that the whole stack gives. The call's `credit` then says by which rule. */
void oc_push_work(oc_call *call, const oc_node *node, int op);

/* pack_cost_rules, base and cost, for the `native` module. */
extern const luaL_Reg oc_cost_functions[];

#endif
