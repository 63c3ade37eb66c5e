/* The nodes of a graph table. Each function reads the node at the top of the stack. */
#ifndef OC_TABLE_NODES_H
#define OC_TABLE_NODES_H

#include "graph/edit.h"
#include "script/graph_table/reader.h"

/* Adds the node, and defines its names. */
void oc_add_table_node(const oc_table_reader *reader, oc_namespace *names);

/* Gives it its edges and attributes, once every node of its graph is added. */
void oc_link_table_node(oc_table_reader *reader, oc_namespace *names, uint32_t index);

/* The node with the few keys that an edit takes. It joins no graph. */
oc_new_node oc_read_node_for_edit(oc_table_reader *reader);

/* The dialect that the table names, or else the reader's. */
opcost_dialect oc_dialect_field(const oc_table_reader *reader);

#endif
