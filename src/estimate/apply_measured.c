#include "estimate/apply_measured.h"

#include <inttypes.h>
#include <string.h>

#include "estimate/match_profile.h"

/* One table of costs, with the entries that have found a step. */
typedef struct lookup {
  oc_estimate *estimate;
  const oc_map *table;
  oc_map used;
} lookup;

static lookup start_lookup(oc_estimate *estimate, const oc_map *table) {
  return (lookup){estimate, table, {.arena = oc_arena_child(estimate->arena)}};
}

static const oc_entry *find_cost(lookup *costs, const void *key, size_t size) {
  const oc_entry *entry = oc_map_find(costs->table, key, size);
  if (entry) oc_map_put(&costs->used, key, size, NULL);
  return entry;
}

static const char *name_text(oc_arena *arena, const oc_entry *entry) {
  return oc_copy_text(arena, entry->key, entry->size);
}

static const char *number_text(oc_arena *arena, const oc_entry *entry) {
  int64_t number = 0;
  memcpy(&number, entry->key, sizeof number);
  return oc_format(arena, "%" PRId64, number);
}

/* Lists the entries that found no step. */
static void end_lookup(lookup *costs, const char *(*text_of)(oc_arena *, const oc_entry *)) {
  oc_estimate *estimate = costs->estimate;
  for (size_t i = 0; i < costs->table->entries.count; i++) {
    const oc_entry *entry = costs->table->entries.items[i];
    if (oc_map_find(&costs->used, entry->key, entry->size)) continue;
    *OC_PUSH(estimate->arena, estimate->unmatched) = text_of(estimate->arena, entry);
  }
  oc_arena_free(costs->used.arena);
}

static bool has_key(const oc_step *step) { return step->node->extra && step->node->extra->keyed; }

static bool has_keys(const oc_plan *plan) {
  for (size_t i = 0; i < plan->steps.count; i++)
    if (has_key(&plan->steps.items[i])) return true;
  return false;
}

static void apply_by_name(oc_estimate *estimate, const oc_map *table) {
  if (!table->entries.count) return;
  lookup costs = start_lookup(estimate, table);
  for (size_t i = 0; i < estimate->plan->steps.count; i++) {
    const char *name = oc_step_name(costs.used.arena, &estimate->plan->steps.items[i]);
    const oc_entry *cost = find_cost(&costs, name, strlen(name));
    if (cost) oc_set_measured(estimate, i, cost->number);
  }
  end_lookup(&costs, name_text);
}

static void apply_by_key(oc_estimate *estimate, const oc_map *table) {
  lookup costs = start_lookup(estimate, table);
  for (size_t i = 0; i < estimate->plan->steps.count; i++) {
    const oc_step *step = &estimate->plan->steps.items[i];
    if (!has_key(step)) continue;
    const oc_entry *cost = find_cost(&costs, &step->node->extra->op_key, sizeof(int64_t));
    if (cost) oc_set_measured(estimate, i, cost->number);
  }
  end_lookup(&costs, number_text);
}

/* A node that has a measurement already keeps it. */
static void apply_by_position(oc_estimate *estimate, const oc_map *table) {
  if (!table->entries.count) return;
  lookup costs = start_lookup(estimate, table);
  int64_t position = 0;
  for (size_t i = 0; i < estimate->plan->steps.count; i++) {
    const oc_line *line = &estimate->lines[i];
    if (line->dropped) continue;
    const oc_entry *cost = find_cost(&costs, &position, sizeof position);
    if (cost && !line->measured) oc_set_measured(estimate, i, cost->number);
    position++;
  }
  end_lookup(&costs, number_text);
}

void oc_apply_measurements(oc_estimate *estimate, const oc_measurements *measurements) {
  const oc_measured_source *sources = measurements->sources.items;
  size_t count = measurements->sources.count;
  if (count && has_keys(estimate->plan))
    for (size_t i = 0; i < count; i++) apply_by_key(estimate, &sources[i].costs.by_key);
  for (size_t i = 0; i < count; i++) {
    apply_by_name(estimate, &sources[i].costs.by_name);
    if (sources[i].profile.count) oc_apply_profile(estimate, &sources[i].profile);
  }
}

/* If a call or a loop was timed and nothing within it was, its time is that of all its bodies. */
static void cover_bodies(oc_estimate *estimate) {
  const oc_plan *plan = estimate->plan;
  bool *has_timed_body = OC_NEW(estimate->arena, bool, plan->steps.count);
  for (size_t i = 0; i < plan->frames.count; i++) {
    const oc_frame *frame = plan->frames.items[i];
    if (frame->owner == OC_NONE) continue;
    if (oc_has_measured_line(estimate, frame)) has_timed_body[frame->owner] = true;
  }
  for (size_t i = plan->steps.count; i--;) {
    uint32_t owner = plan->steps.items[i].frame->owner;
    if (owner == OC_NONE || has_timed_body[owner]) continue;
    if (estimate->lines[owner].measured) oc_set_measured(estimate, i, 0);
  }
}

void oc_finish_measurements(oc_estimate *estimate, const oc_measurements *measurements) {
  if (!measurements->sources.count) return;
  bool keys_are_positions = !has_keys(estimate->plan);
  for (size_t i = measurements->sources.count; i--;) {
    const oc_costs *costs = &measurements->sources.items[i].costs;
    apply_by_position(estimate, &costs->by_position);
    if (keys_are_positions) apply_by_position(estimate, &costs->by_key);
  }
  cover_bodies(estimate);
}
