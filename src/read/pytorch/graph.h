/* The nodes of a graph, and the graphs within them. */
#ifndef OC_PYTORCH_GRAPH_H
#define OC_PYTORCH_GRAPH_H

#include "read/pytorch/reader.h"

/* Reading a graph: start it, add its sources, read its nodes, and add its results. */
oc_pt2_graph oc_pt2_start_graph(oc_pt2_reader *reader, const char *name, const oc_json *json,
                                int depth);

/* Adds an OC_INPUT or OC_WEIGHT node for one of the graph's names, and returns its index. */
uint32_t oc_pt2_add_source(oc_pt2_graph *in, oc_role role, const char *name);

void oc_pt2_read_nodes(oc_pt2_graph *in, const oc_json *json);

/* `name` is NULL for a result that is a literal. It is absent then, as a symbolic scalar is. */
void oc_pt2_add_result(oc_pt2_graph *in, const char *name);

/* Keeps the nodes whose results nothing reads: they ran all the same. */
void oc_pt2_keep_unread_nodes(const oc_pt2_graph *in);

#endif
