/* How a graph table points at a tensor or a node. */
#ifndef OC_TABLE_REFERENCES_H
#define OC_TABLE_REFERENCES_H

#include "script/graph_table/reader.h"

/* Resolves the value at the top of the stack: a tensor's name, "node:port", or a table of `name`,
 * or of `node`, `port` and `output`. False if nothing has that name. out->name is then the name. */
bool oc_read_reference(oc_terminal *out, const oc_table_reader *reader, oc_namespace *names);

/* The same for a control input, where a name is a node's if one has it. */
bool oc_read_node_reference(oc_terminal *out, const oc_table_reader *reader, oc_namespace *names);

#endif
