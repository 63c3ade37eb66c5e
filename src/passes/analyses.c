#include "passes/analyses.h"

#include <string.h>

#include "passes/patch.h"

/* What the earlier analyses of a model may hold, beside the latest. */
enum { MOST_EARLIER_BYTES = 16 << 20 };

static void add_shapes(oc_sizes_key *key, oc_arena *arena, const oc_map *bound) {
  *OC_PUSH(arena, *key) = (int64_t)bound->entries.count;
  for (size_t i = 0; i < bound->entries.count; i++) {
    const oc_input_binding *binding = bound->entries.items[i]->pointer;
    int rank = binding ? binding->rank : OC_UNKNOWN_RANK;
    *OC_PUSH(arena, *key) = rank;
    for (int axis = 0; axis < rank; axis++) *OC_PUSH(arena, *key) = binding->dims[axis];
  }
}

static void add_numbers(oc_sizes_key *key, oc_arena *arena, const oc_map *map) {
  *OC_PUSH(arena, *key) = (int64_t)map->entries.count;
  for (size_t i = 0; i < map->entries.count; i++)
    *OC_PUSH(arena, *key) = map->entries.items[i]->number;
}

/* The bindings' maps only grow, so an entry's position stands for its name. Formulas are interned,
 * so their addresses stand for them. */
static oc_sizes_key key_of(oc_arena *arena, const oc_bindings *bindings) {
  oc_sizes_key key = {0};
  add_numbers(&key, arena, &bindings->dims);
  add_numbers(&key, arena, &bindings->formulas);
  add_shapes(&key, arena, &bindings->inputs);
  add_shapes(&key, arena, &bindings->inner);
  return key;
}

static bool has_sizes(const oc_analysis *analysis, oc_sizes_key sizes) {
  if (analysis->sizes.count != sizes.count) return false;
  return memcmp(analysis->sizes.items, sizes.items, sizes.count * sizeof *sizes.items) == 0;
}

static bool is_for(const oc_analysis *analysis, oc_sizes_key sizes, const oc_settings *settings) {
  return analysis->rules_revision == settings->rules_revision && has_sizes(analysis, sizes);
}

static void move_to_front(oc_analyses *recent, size_t index) {
  oc_analysis *moved = recent->items[index];
  for (size_t i = index; i > 0; i--) recent->items[i] = recent->items[i - 1];
  recent->items[0] = moved;
}

static void drop(oc_analyses *recent, size_t index) {
  oc_arena_release(recent->items[index]->arena);
  recent->count--;
  for (size_t i = index; i < recent->count; i++) recent->items[i] = recent->items[i + 1];
}

void oc_forget_analyses(oc_analyses *recent) {
  while (recent->count) drop(recent, recent->count - 1);
}

static size_t bytes_held_by(const oc_analysis *analysis) {
  size_t bytes = oc_analysis_bytes(analysis);
  if (analysis->original) return bytes + bytes_held_by(analysis->original);
  const oc_estimate *estimate = analysis->latest_estimate.estimate;
  return estimate ? bytes + estimate->arena->held : bytes;
}

size_t oc_analyses_bytes(const oc_analyses *recent) {
  size_t bytes = 0;
  for (size_t i = 0; i < recent->count; i++) bytes += bytes_held_by(recent->items[i]);
  return bytes;
}

/* The one for these sizes and rules, or NULL. `changes` is what has changed since it was used. */
static oc_analysis *find_recent(oc_reads *changes, oc_analyses *recent, oc_sizes_key sizes,
                                oc_script *script, const oc_settings *settings) {
  size_t index = 0;
  while (index < recent->count && !is_for(recent->items[index], sizes, settings)) index++;
  if (index == recent->count) return NULL;
  oc_analysis *analysis = recent->items[index];
  if (analysis->revision != settings->revision)
    *changes = oc_changes_since(script, analysis->revision);
  if (oc_reads_meet(&analysis->reads, changes)) {
    drop(recent, index);
    return NULL;
  }
  move_to_front(recent, index);
  return analysis;
}

static void add_latest(oc_analyses *recent, oc_analysis *analysis) {
  oc_arena_retain(analysis->arena);
  recent->items[recent->count++] = analysis;
  move_to_front(recent, recent->count - 1);
}

static oc_analysis *add_new(oc_analyses *recent, const oc_analysis_request *request) {
  while (recent->count == OC_MOST_ANALYSES || oc_analyses_bytes(recent) > MOST_EARLIER_BYTES)
    drop(recent, recent->count - 1);
  oc_analysis *analysis = oc_new_analysis(request->script, request->bindings->arena);
  analysis->sizes = key_of(analysis->arena, request->bindings);
  oc_plan_model(analysis, request);
  analysis->rules_revision = request->settings->rules_revision;
  analysis->revision = request->settings->revision;
  add_latest(recent, analysis);
  return analysis;
}

static oc_analysis *patch_latest(oc_analyses *recent, const oc_analysis_request *request) {
  oc_analysis *patched = oc_patch_analysis(recent->items[0], request);
  if (!patched) return NULL;
  drop(recent, 0);
  add_latest(recent, patched);
  return patched;
}

oc_analysis *oc_analyse(oc_analyses *recent, const oc_analysis_request *request) {
  oc_script *script = request->script;
  const oc_settings *settings = request->settings;
  oc_update_cache(request->cache, script, settings);
  oc_reads changes = {0};
  oc_sizes_key sizes = key_of(&script->scratch, request->bindings);
  oc_analysis *analysis = find_recent(&changes, recent, sizes, script, settings);
  if (!analysis && !request->replacements)
    analysis = add_new(recent, request);
  else if (analysis && analysis->replacements != request->replacements)
    analysis = patch_latest(recent, request);
  if (!analysis) return NULL;

  if (!analysis->costing.complete) analysis->cached_revision = settings->revision;
  oc_cost_plan(&analysis->costing, &changes);
  analysis->revision = settings->revision;
  oc_note_cache_use(request->cache);
  return analysis;
}

void oc_share_analysis(oc_analyses *copy, const oc_analyses *recent, const oc_bindings *bindings,
                       oc_arena *scratch) {
  if (recent->count && has_sizes(recent->items[0], key_of(scratch, bindings)))
    add_latest(copy, recent->items[0]);
}
