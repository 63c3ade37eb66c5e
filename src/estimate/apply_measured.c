#include "estimate/apply_measured.h"

#include <inttypes.h>
#include <string.h>

/* Finds a measurement, and notes in `used` that it matched. */
static const oc_entry *match(const oc_map *table, oc_map *used, const void *key, size_t size) {
  const oc_entry *entry = oc_map_find(table, key, size);
  if (entry) oc_map_put(used, (const void *)&entry, sizeof(const oc_entry *), NULL);
  return entry;
}

static void list_unmatched(oc_estimate *estimate, const oc_map *table, const oc_map *used,
                           bool keys) {
  for (size_t i = 0; i < table->entries.count; i++) {
    const oc_entry *entry = table->entries.items[i];
    if (oc_map_find(used, (const void *)&entry, sizeof(const oc_entry *))) continue;
    int64_t key = 0;
    if (keys) memcpy(&key, entry->key, sizeof key);
    const char *text = keys ? oc_format(estimate->arena, "%" PRId64, key)
                            : oc_copy_text(estimate->arena, entry->key, entry->size);
    *OC_PUSH(estimate->arena, estimate->unmatched) = text;
  }
}

void oc_apply_measurements(oc_estimate *estimate, const oc_measurements *measurements) {
  if (!measurements->by_name.entries.count && !measurements->by_key.entries.count) return;
  oc_arena *scratch = oc_arena_child(estimate->arena);
  oc_map used = {.arena = scratch};
  for (size_t i = 0; i < estimate->plan->steps.count; i++) {
    const oc_step *step = &estimate->plan->steps.items[i];
    const oc_node_extra *extra = step->node->extra;
    const char *name = oc_step_name(scratch, step);
    int64_t key = extra && extra->keyed ? extra->op_key : (int64_t)i;
    const oc_entry *keyed = match(&measurements->by_key, &used, &key, sizeof key);
    const oc_entry *named = match(&measurements->by_name, &used, name, strlen(name));
    if (!keyed && !named) continue;
    oc_line *line = &estimate->lines[i];
    line->measured = true;
    int64_t measured = named ? named->number : keyed->number;
    if (estimate->policy.unitless)
      line->cost = measured;
    else
      line->timing.time_ns = measured;
  }
  list_unmatched(estimate, &measurements->by_name, &used, false);
  list_unmatched(estimate, &measurements->by_key, &used, true);
  oc_arena_free(scratch);
}
