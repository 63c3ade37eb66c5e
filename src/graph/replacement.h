/* A node that takes the place of another in the main graph. One that keeps the names and edges need
 * not be put into a copy of the graph at once: it can wait in a list beside the program. */
#ifndef OC_REPLACEMENT_H
#define OC_REPLACEMENT_H

#include "graph/edit_checks.h"

/* It never changes, so lists may share their earlier items. */
typedef struct oc_replacement {
  oc_node node;
  uint32_t index;     /* in the main graph */
  const oc_node *old; /* the program's, or that of an earlier replacement */
  bool contradicts;   /* see oc_contradicts() */
  const struct oc_replacement *earlier;
  size_t count; /* of the list that ends with it */
} oc_replacement;

static inline size_t oc_replacement_count(const oc_replacement *latest) {
  return latest ? latest->count : 0;
}

/* A longer list, in the edit's parts. Those of `earlier`, which may be NULL, can all wait. */
const oc_replacement *oc_replace_node(const oc_edit *edit, const oc_replacement *earlier,
                                      const char *name, const oc_new_node *given);

/* Whether the new node has the old one's name, edges, outputs and declared types, and neither has a
 * body or a part in a loop. Names, bindings and the order of nodes then hold for both graphs. */
bool oc_can_wait(const oc_replacement *replacement);

#endif
