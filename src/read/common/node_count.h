/* Quick counts of a file's nodes, so that one with too many is refused before any is built. A count
 * may miss some: the exact number is checked as the graphs are built. */
#ifndef OC_COMMON_NODE_COUNT_H
#define OC_COMMON_NODE_COUNT_H

#include "base/guard.h"
#include "base/limits.h"
#include "read/common/bytes.h"

/* No node takes less than two bytes, so most files need no count. */
static inline bool oc_may_have_too_many_nodes(oc_bytes_view file) {
  return file.size / 2 > OC_MAX_NODES;
}

/* Counts the lines that start, after their indent, with one of `starts`, which ends in NULL. */
void oc_check_node_lines(oc_guard *guard, oc_bytes_view text, const char *const *starts);

/* Counts the JSON objects that are within no other. */
void oc_check_node_objects(oc_guard *guard, oc_bytes_view text);

#endif
