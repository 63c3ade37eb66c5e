/* The passes over a model, in order: shapes, layout, annotations, costs. Each is run again only
 * when something that it read has changed. */
#include "passes/analysis.h"

#include <stdlib.h>

#include "passes/flatten.h"
#include "passes/infer/graph.h"
#include "script/ask_cost.h"
#include "script/settings.h"

void oc_analysis_release(oc_analysis *analysis) {
  if (!analysis || --analysis->references) return;
  oc_arena_free(&analysis->arena);
  free(analysis);
}

static void plan_model(oc_analysis *analysis, const oc_bindings *bindings, oc_script *script,
                       const oc_settings *settings) {
  const oc_program *program = bindings->program;
  oc_arena *arena = &analysis->arena, *scratch = oc_arena_child(arena);
  oc_pool_init(&analysis->pool, arena, &program->pool);
  analysis->context =
      (oc_context){.script = script,
                   .pool = &analysis->pool,
                   .policy = settings->policy,
                   .op_rules = OC_NEW(arena, oc_op_rules, program->op_types.entries.count),
                   .records = program->records,
                   .plan = &analysis->plan};
  analysis->plan.arena = arena;
  analysis->costing = (oc_costing){.context = &analysis->context, .arena = oc_arena_child(arena)};

  oc_inference inference;
  oc_inference_init(&inference, &analysis->context, bindings, scratch);
  oc_flatten(&analysis->plan, &inference);
  analysis->reads = inference.reads;
  analysis->unbound = inference.unbound.items;
  analysis->unbound_count = inference.unbound.count;
  oc_arena_free(scratch);
  if (!program->records) oc_annotate(&analysis->reads, &analysis->context);
  oc_plan_settle_runs(&analysis->plan);
  analysis->rules_revision = settings->rules_revision;
  analysis->complete = true;
}

oc_analysis *oc_analyse(oc_analysis **latest, const oc_bindings *bindings, oc_script *script,
                        const oc_settings *settings) {
  oc_analysis *analysis = *latest;
  oc_reads changes = {0};
  bool usable =
      analysis && analysis->complete && analysis->rules_revision == settings->rules_revision;
  if (usable && analysis->revision != settings->revision)
    changes = oc_changes_since(script, analysis->revision);
  if (!usable || oc_reads_meet(&analysis->reads, &changes)) {
    oc_analysis_release(analysis);
    analysis = *latest = calloc(1, sizeof *analysis);
    if (!analysis) oc_fail(script->guard, OPCOST_ERROR_MEMORY, "out of memory");
    analysis->references = 1;
    analysis->arena.guard = script->guard;
    plan_model(analysis, bindings, script, settings);
  }
  oc_cost_plan(&analysis->costing, &changes);
  analysis->revision = settings->revision;
  return analysis;
}
