/* A file's library of functions. Each is read once for each set of attributes that it is called
 * with. */
#ifndef OC_COMMON_FUNCTIONS_H
#define OC_COMMON_FUNCTIONS_H

#include "graph/graph.h"
#include "read/common/bytes.h"

/* A function of the file, still packed. */
typedef struct oc_packed_function {
  const char *name;
  oc_bytes_view definition;
  size_t node_count;
  bool has_attrs; /* calls with different attributes need a graph each */
  bool being_read;
  bool read_before;
} oc_packed_function;

/* Start one as `(oc_library){.functions = {.arena = arena}, .instances = {.arena = arena}}`. */
typedef struct oc_library {
  oc_map functions, instances;
  size_t copied_nodes, copied_bytes;
} oc_library;

void oc_library_add(oc_library *library, const char *key, oc_packed_function function);
/* NULL if there is none. */
oc_packed_function *oc_library_find(const oc_library *library, const char *key);

/* Where the function's graph for these attributes belongs. If that is still NULL, the caller is to
 * read it, and the copy has been counted against the limits. */
const oc_graph **oc_library_instance(oc_library *library, oc_packed_function *function,
                                     const oc_attr *attrs);

#endif
