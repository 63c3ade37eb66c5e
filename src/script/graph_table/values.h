/* The tensors and attributes of a graph table. */
#ifndef OC_TABLE_VALUES_H
#define OC_TABLE_VALUES_H

#include "script/graph_table/reader.h"

/* The tensor at the top of the stack, whose dims may be names. */
oc_declared oc_read_declared(const oc_table_reader *reader);

/* The attributes in a field of the table at the top of the stack. Graphs among them may use the
 * names of `names`. */
const oc_attr *oc_read_attrs(oc_table_reader *reader, oc_namespace *names, const char *field);

/* The graph that a field gives: as a graph's table, or by a function's name or position. */
const oc_graph *oc_read_graph_field(oc_table_reader *reader, oc_namespace *names,
                                    const char *field);

#endif
