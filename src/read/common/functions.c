#include "read/common/functions.h"

#include <string.h>

void oc_library_add(oc_library *library, const char *key, oc_packed_function function) {
  oc_arena *arena = library->functions.arena;
  function.name = oc_copy_text(arena, function.name, strlen(function.name));
  oc_map_put(&library->functions, key, strlen(key), NULL)->pointer =
      oc_copy(arena, &function, 1, sizeof function);
}

oc_packed_function *oc_library_find(const oc_library *library, const char *key) {
  if (!library->functions.entries.count) return NULL;
  const oc_entry *entry = oc_map_find(&library->functions, key, strlen(key));
  return entry ? entry->pointer : NULL;
}

static void count_copy(oc_library *library, const oc_packed_function *function) {
  library->copied_nodes += function->node_count;
  library->copied_bytes += function->definition.size;
  if (library->copied_nodes > OC_MAX_COPIED_NODES || library->copied_bytes > OC_MAX_COPIED_BYTES)
    oc_fail(library->functions.arena->guard, OPCOST_ERROR_LIMIT,
            "calls to '%s' with different attributes expand the model past the limit of %d nodes "
            "or %d MiB",
            function->name, OC_MAX_COPIED_NODES, OC_MAX_COPIED_BYTES >> 20);
}

const oc_graph **oc_library_instance(oc_library *library, oc_packed_function *function,
                                     const oc_attr *attrs) {
  const void *key[] = {function, function->has_attrs ? attrs : NULL};
  bool added = false;
  oc_entry *entry = oc_map_put(&library->instances, key, sizeof key, &added);
  if (!added) return entry->pointer;
  if (function->read_before) count_copy(library, function);
  function->read_before = true;
  entry->pointer = OC_NEW(library->instances.arena, const oc_graph *, 1);
  return entry->pointer;
}
