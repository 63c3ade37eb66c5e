/* The passes over a model, in order: rewrites, shapes, flattening, annotations, costs. They run
 * again only when something that they read has changed. */
#include "passes/analysis.h"

#include <stdlib.h>

#include "passes/infer/graph.h"
#include "passes/planning.h"
#include "passes/specialize.h"

void oc_analysis_release(oc_analysis *analysis) {
  if (!analysis || --analysis->references) return;
  oc_arena_free(&analysis->arena);
  free(analysis);
}

static void plan_model(oc_analysis *analysis, const oc_bindings *given, oc_script *script,
                       const oc_settings *settings) {
  oc_arena *arena = &analysis->arena;
  oc_specialized specialized = oc_specialize(arena, given);
  analysis->notes = specialized.notes;
  analysis->rewritten = oc_rewrite(arena, script, specialized.bindings);
  const oc_bindings *bindings = analysis->rewritten.bindings;
  analysis->context =
      oc_new_context(arena, script, &settings->policy, bindings->program, &analysis->plan);
  analysis->costing = (oc_costing){.context = &analysis->context, .arena = oc_arena_child(arena)};

  oc_inference inference;
  oc_inference_init(&inference, &analysis->context, bindings, oc_arena_child(arena));
  oc_flattened flattened = oc_make_plan(&inference, analysis->rewritten.changed_by);
  /* A trace has a symbol for each unknown size, and those are listed as unbound dims. */
  if (flattened.main.instance && !given->program->trace)
    oc_list_unknown_sizes(&analysis->unknown_sizes, arena, flattened.main.instance);
  oc_arena_free(inference.scratch);
  oc_plan_settle_runs(&analysis->plan);

  analysis->reads = inference.reads;
  oc_add_reads(&analysis->reads, &analysis->rewritten.log.reads);
  for (size_t i = 0; i < specialized.unbound.count; i++)
    *OC_PUSH(arena, inference.unbound) = specialized.unbound.items[i];
  analysis->unbound = inference.unbound.items;
  analysis->unbound_count = inference.unbound.count;
  analysis->rules_revision = settings->rules_revision;
  analysis->complete = true;
}

static oc_analysis *new_analysis(oc_guard *guard) {
  oc_analysis *analysis = calloc(1, sizeof *analysis);
  if (!analysis) oc_fail(guard, OPCOST_ERROR_MEMORY, "out of memory");
  analysis->references = 1;
  analysis->arena.guard = guard;
  return analysis;
}

static bool has_same_rules(const oc_analysis *analysis, const oc_settings *settings) {
  return analysis && analysis->complete && analysis->rules_revision == settings->rules_revision;
}

oc_analysis *oc_analyse(oc_analysis **latest, const oc_bindings *bindings, oc_script *script,
                        const oc_settings *settings) {
  oc_analysis *analysis = *latest;
  oc_reads changes = {0};
  bool usable = has_same_rules(analysis, settings);
  if (usable && analysis->revision != settings->revision)
    changes = oc_changes_since(script, analysis->revision);
  if (!usable || oc_reads_meet(&analysis->reads, &changes)) {
    oc_analysis_release(analysis);
    *latest = NULL;
    analysis = new_analysis(script->guard);
    *latest = analysis;
    plan_model(analysis, bindings, script, settings);
  }
  oc_cost_plan(&analysis->costing, &changes);
  analysis->revision = settings->revision;
  return analysis;
}
