/* What the native functions that change a graph share. `at` and `list` are stack indices.
 * lua/opcost/runtime/rewrite/graph.lua has checked the keys and types of the tables there. */
#ifndef OC_REWRITE_ARGUMENTS_H
#define OC_REWRITE_ARGUMENTS_H

#include "script/rewrite/editing.h"

static inline lua_State *oc_editing_state(const oc_editing *editing) {
  return editing->context->script->L;
}

/* Notes that the running line changed a node, or with OC_NONE only the graph's outputs. */
void oc_note_change(oc_editing *editing, uint32_t node);

/* For a message. */
const char *oc_editing_node_name(const oc_draft *draft, uint32_t node);

/* A node that has not been removed. */
uint32_t oc_check_present_node(const oc_editing *editing, int at);

/* Raises unless the nodes of that body may read the tensor. */
void oc_check_visible(const oc_editing *editing, uint32_t tensor, uint32_t body);

/* A text field of a table, interned. False gives NULL, and nil gives `otherwise`. */
const char *oc_interned_field(const oc_editing *editing, int at, const char *field,
                              const char *otherwise);

/* A table of a dtype, a shape and so on. */
const oc_tensor *oc_check_draft_type(const oc_editing *editing, int at);

/* The field `attrs` of a table. */
const oc_attr *oc_attrs_field(const oc_editing *editing, int at);

/* Item `i`, from 0, of a list of the draft's tensors. */
uint32_t oc_listed_tensor(const oc_editing *editing, int list, uint32_t i);

#endif
