/* A program from a graph table, as in docs/graphs.md. For use within a protected call. */
#ifndef OC_GRAPH_TABLE_H
#define OC_GRAPH_TABLE_H

#include "graph/edit.h"
#include "script/script.h"

/* Fills an empty program from the table at the top of the script's stack, and finishes it. */
void oc_read_graph_table(oc_script *script, oc_program *program);

/* The attributes in a field of the table at the top of the script's stack. */
const oc_attr *oc_attrs_in_field(oc_script *script, oc_program *program, const char *field);

/* The table at the top of the script's stack, for an edit that has these parts. A node has the
 * dialect and the opset of the model's own ops, unless it names others. */
oc_new_node oc_read_new_node(oc_script *script, oc_program *parts);
oc_declared oc_read_new_weight(const char **name, oc_script *script, oc_program *parts);

#endif
