/* Measured costs, which beat any rule. */
#ifndef OC_MEASURED_H
#define OC_MEASURED_H

#include "base/map.h"
#include "estimate/profile.h"

/* Each entry's `number` is the time in nanoseconds, or the unitless cost. */
typedef struct oc_costs {
  oc_map by_name;     /* a node's name in the report */
  oc_map by_key;      /* an int64_t: a node's op key, or its position if no node has a key */
  oc_map by_position; /* an int64_t: a node's position in the report */
} oc_costs;

/* What one file gives, or what calls that name nodes give between two files. */
typedef struct oc_measured_source {
  oc_costs costs;
  oc_profiled_graph profile;
  oc_arena *shared; /* NULL, or the shared arena of what was read from the file */
} oc_measured_source;

typedef struct oc_measurements {
  oc_arena *arena;
  OC_LIST(oc_measured_source) sources; /* a later one beats an earlier one */
  oc_map profiled;                     /* by name, the main graph's oc_profiled_node */
} oc_measurements;

static inline oc_costs oc_no_costs(oc_arena *arena) {
  return (oc_costs){{.arena = arena}, {.arena = arena}, {.arena = arena}};
}

static inline bool oc_has_costs(const oc_costs *costs) {
  return costs->by_name.entries.count || costs->by_key.entries.count ||
         costs->by_position.entries.count;
}

static inline oc_measurements oc_no_measurements(oc_arena *arena) {
  return (oc_measurements){.arena = arena, .profiled = {.arena = arena}};
}

/* Empty ones in a new shared arena, which `holder` holds. */
oc_measurements *oc_shared_measurements(oc_arena *holder);

/* Its times by name are copied, since more may join them. Its shared arena is held. */
void oc_add_measured_source(oc_measurements *measurements, oc_measured_source source);
void oc_add_measurements(oc_measurements *measurements, const oc_measurements *more);

void oc_add_measured_time(oc_measurements *measurements, const char *name, int64_t time_ns);

/* A node of the main graph, from the latest profile that has it; or NULL. */
const oc_profiled_node *oc_find_profiled(const oc_measurements *measurements, const char *name);

#endif
