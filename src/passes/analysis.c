/* The passes over a model, in order: rewrites, shapes, flattening, annotations, costs. They run
 * again only when something that they read has changed. */
#include "passes/analysis.h"

#include <string.h>

#include "passes/infer/graph.h"
#include "passes/planning.h"
#include "passes/specialize.h"

/* What the earlier analyses of a model may hold, beside the latest. */
enum { MOST_EARLIER_BYTES = 16 << 20 };

static void plan_model(oc_analysis *analysis, const oc_bindings *given, oc_cache *cache,
                       oc_script *script, const oc_settings *settings) {
  oc_arena *arena = analysis->arena;
  oc_specialized specialized = oc_specialize(arena, given);
  analysis->notes = specialized.notes;
  analysis->rewritten = oc_rewrite(arena, script, specialized.bindings);
  const oc_bindings *bindings = analysis->rewritten.bindings;
  analysis->context =
      oc_new_context(arena, script, &settings->policy, bindings->program, &analysis->plan);
  analysis->costing = (oc_costing){.context = &analysis->context, .arena = oc_arena_child(arena)};
  /* A program that was made for this analysis has types and attributes of its own. */
  if (bindings == given) {
    analysis->context.pool = cache->pool;
    analysis->costing.kept = &cache->works;
  }

  oc_inference inference;
  oc_inference_init(&inference, &analysis->context, bindings, oc_arena_child(arena));
  if (bindings == given) inference.kept = &cache->shapes;
  oc_flattened flattened = oc_make_plan(&inference, analysis->rewritten.changed_by);
  /* A trace has a symbol for each unknown size, and those are listed as unbound dims. */
  if (flattened.main.instance && !given->program->trace)
    oc_list_unknown_sizes(&analysis->unknown_sizes, arena, flattened.main.instance);
  oc_arena_free(inference.scratch);
  oc_plan_settle_runs(&analysis->plan);

  analysis->reads = inference.reads;
  oc_add_reads(&analysis->reads, &analysis->rewritten.log.reads);
  for (size_t i = 0; i < specialized.unbound.count; i++)
    *OC_PUSH(analysis->context.pool->arena, inference.unbound) = specialized.unbound.items[i];
  analysis->unbound = inference.unbound.items;
  analysis->unbound_count = inference.unbound.count;
  analysis->rules_revision = settings->rules_revision;
}

/* ---- The list of recent ones ---- */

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

static bool is_for(const oc_analysis *analysis, oc_sizes_key sizes, const oc_settings *settings) {
  if (analysis->rules_revision != settings->rules_revision) return false;
  if (analysis->sizes.count != sizes.count) return false;
  return memcmp(analysis->sizes.items, sizes.items, sizes.count * sizeof *sizes.items) == 0;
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

size_t oc_analysis_bytes(const oc_analysis *analysis) {
  return analysis->arena->held + analysis->costing.arena->held;
}

size_t oc_analyses_bytes(const oc_analyses *recent) {
  size_t bytes = 0;
  for (size_t i = 0; i < recent->count; i++) bytes += oc_analysis_bytes(recent->items[i]);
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

static oc_analysis *new_analysis(oc_analyses *recent, const oc_bindings *bindings,
                                 oc_script *script) {
  while (recent->count == OC_MOST_ANALYSES || oc_analyses_bytes(recent) > MOST_EARLIER_BYTES)
    drop(recent, recent->count - 1);
  oc_arena *arena = oc_arena_shared(&script->scratch);
  oc_arena_hold(arena, bindings->arena);
  oc_analysis *analysis = OC_NEW(arena, oc_analysis, 1);
  analysis->arena = arena;
  analysis->sizes = key_of(arena, bindings);
  return analysis;
}

static void add_latest(oc_analyses *recent, oc_analysis *analysis) {
  oc_arena_retain(analysis->arena);
  recent->items[recent->count++] = analysis;
  move_to_front(recent, recent->count - 1);
}

oc_analysis *oc_analyse(oc_analyses *recent, const oc_bindings *bindings, oc_cache *cache,
                        oc_script *script, const oc_settings *settings) {
  oc_update_cache(cache, script, settings);
  oc_reads changes = {0};
  oc_sizes_key sizes = key_of(&script->scratch, bindings);
  oc_analysis *analysis = find_recent(&changes, recent, sizes, script, settings);
  if (!analysis) {
    analysis = new_analysis(recent, bindings, script);
    plan_model(analysis, bindings, cache, script, settings);
    analysis->revision = settings->revision;
    add_latest(recent, analysis);
  }
  oc_cost_plan(&analysis->costing, &changes);
  analysis->revision = settings->revision;
  oc_note_cache_use(cache);
  return analysis;
}
