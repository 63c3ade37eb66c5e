#include "estimate/measured.h"

#include <string.h>

oc_measurements *oc_shared_measurements(oc_arena *holder) {
  oc_arena *arena = oc_arena_shared(holder);
  oc_measurements none = oc_no_measurements(arena);
  return oc_copy(arena, &none, 1, sizeof none);
}

void oc_add_measured_source(oc_measurements *measurements, oc_measured_source source) {
  source.costs.by_name = oc_map_copy(measurements->arena, &source.costs.by_name);
  if (source.shared) oc_arena_hold(measurements->arena, source.shared);
  *OC_PUSH(measurements->arena, measurements->sources) = source;
  for (size_t i = 0; i < source.profile.count; i++) {
    const oc_profiled_node *node = source.profile.items[i];
    oc_map_put(&measurements->profiled, node->name, strlen(node->name), NULL)->constant = node;
  }
}

void oc_add_measurements(oc_measurements *measurements, const oc_measurements *more) {
  for (size_t i = 0; i < more->sources.count; i++)
    oc_add_measured_source(measurements, more->sources.items[i]);
}

/* The latest source, if more times by name may join it. */
static oc_costs *open_costs(oc_measurements *measurements) {
  size_t count = measurements->sources.count;
  if (count && !measurements->sources.items[count - 1].profile.count)
    return &measurements->sources.items[count - 1].costs;
  oc_measured_source source = {.costs = oc_no_costs(measurements->arena)};
  oc_add_measured_source(measurements, source);
  return &measurements->sources.items[count].costs;
}

void oc_add_measured_time(oc_measurements *measurements, const char *name, int64_t time_ns) {
  oc_costs *costs = open_costs(measurements);
  oc_map_put(&costs->by_name, name, strlen(name), NULL)->number = time_ns;
}

const oc_profiled_node *oc_find_profiled(const oc_measurements *measurements, const char *name) {
  const oc_entry *entry = oc_map_find(&measurements->profiled, name, strlen(name));
  return entry ? entry->constant : NULL;
}
