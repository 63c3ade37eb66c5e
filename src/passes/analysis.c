#include "passes/analysis.h"

#include "passes/infer/graph.h"
#include "passes/planning.h"
#include "passes/specialize.h"

oc_analysis *oc_new_analysis(oc_script *script, oc_arena *held) {
  oc_arena *arena = oc_arena_shared(&script->scratch);
  oc_arena_hold(arena, held);
  oc_analysis *analysis = OC_NEW(arena, oc_analysis, 1);
  analysis->arena = arena;
  return analysis;
}

static bool has_annotations(const oc_analysis *analysis) {
  for (size_t i = 0; i < analysis->type_count; i++)
    if (analysis->context.op_rules[i].annotated) return true;
  return false;
}

/* Whether nothing but its readers can have looked at a node while the plan was made. */
static bool is_patchable(const oc_analysis *analysis, const oc_inference *inference,
                         const oc_settings *settings) {
  if (!inference->cached || analysis->rewritten.any_ran) return false;
  const oc_measurements *measurements = inference->bindings->measurements;
  bool has_profile = measurements && measurements->profiled.entries.count;
  if (has_profile || *settings->measured_env) return false; /* which may name one */
  if (inference->contradicted != analysis->contradicted) return false;
  if (inference->bindings->program->main->has_loops) return false;
  return !inference->reads.node && !has_annotations(analysis);
}

static void list_unbound_dims(oc_analysis *analysis, oc_inference *inference,
                              const oc_specialized *specialized) {
  for (size_t i = 0; i < specialized->unbound.count; i++)
    *OC_PUSH(analysis->context.pool->arena, inference->unbound) = specialized->unbound.items[i];
  analysis->unbound = inference->unbound.items;
  analysis->unbound_count = inference->unbound.count;
}

void oc_plan_model(oc_analysis *analysis, const oc_analysis_request *request) {
  const oc_bindings *given = request->bindings;
  oc_cache *cache = request->cache;
  oc_script *script = request->script;
  oc_arena *arena = analysis->arena;
  oc_specialized specialized = oc_specialize(arena, given);
  analysis->notes = specialized.notes;
  analysis->rewritten = oc_rewrite(arena, script, specialized.bindings);
  const oc_bindings *bindings = analysis->rewritten.bindings;
  analysis->context =
      oc_new_context(arena, script, &request->settings->policy, bindings->program, &analysis->plan);
  analysis->type_count = bindings->program->op_types.entries.count;
  analysis->costing = (oc_costing){.context = &analysis->context, .arena = oc_arena_child(arena)};
  /* A program that was made for this analysis has types and attributes of its own. */
  if (bindings == given) {
    analysis->context.pool = cache->pool;
    analysis->costing.cached = &cache->works;
  }

  oc_inference inference;
  oc_inference_init(&inference, &analysis->context, bindings, oc_arena_child(arena));
  if (bindings == given) inference.cached = &cache->shapes;
  analysis->contradicted = inference.contradicted;
  oc_flattened flattened = oc_make_plan(&inference, analysis->rewritten.changed_by);
  /* A trace has a symbol for each unknown size, and those are listed as unbound dims. */
  if (flattened.main.instance && !given->program->trace)
    oc_list_unknown_sizes(&analysis->unknown_sizes, arena, flattened.main.instance);
  oc_arena_free(inference.scratch);
  oc_plan_settle_runs(&analysis->plan);

  analysis->reads = inference.reads;
  oc_add_reads(&analysis->reads, &analysis->rewritten.log.reads);
  list_unbound_dims(analysis, &inference, &specialized);
  analysis->patchable = is_patchable(analysis, &inference, request->settings);
}

size_t oc_analysis_bytes(const oc_analysis *analysis) {
  return analysis->arena->held + analysis->costing.arena->held;
}
