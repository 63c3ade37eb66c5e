/* The names by which a graph table refers to the tensors and nodes of one graph. A graph's own may
 * be missing or repeated. */
#ifndef OC_EXPORT_NAMES_H
#define OC_EXPORT_NAMES_H

#include "api/document.h"

typedef struct oc_graph_names {
  const oc_graph *graph;
  oc_arena *arena;
  oc_map tensors;        /* the names that are taken */
  oc_map node_counts;    /* by name: how many ops have it */
  const char ***outputs; /* by node: its outputs' names, or NULL if they are numbered */
  uint32_t *positions;   /* by node: an op's place among the ops, from 1 */
} oc_graph_names;

oc_graph_names oc_name_graph(oc_arena *arena, const oc_graph *graph);

/* The name that a report would give the edge's tensor. */
const char *oc_edge_name(const oc_graph_names *names, oc_edge edge);

/* Whether oc_edge_name() is enough to find the edge again. */
bool oc_has_plain_reference(const oc_graph_names *names, oc_edge edge, const char *port_name);

void oc_put_reference(oc_document *document, const char *key, const oc_graph_names *names,
                      oc_edge edge, const char *port_name);

#endif
