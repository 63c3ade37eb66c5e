/* The passes over a model, in order: shapes, layout, annotations, costs. Each is run again only
 * when something that it read has changed. */
#include <stdlib.h>

#include "api/handles.h"
#include "passes/flatten.h"

void oc_analysis_release(oc_analysis *analysis) {
  if (!analysis || --analysis->references) return;
  oc_arena_free(&analysis->arena);
  free(analysis);
}

static void plan_model(oc_analysis *analysis, const opcost_model *model,
                       const oc_settings *settings) {
  const oc_program *program = &model->program;
  oc_arena *arena = &analysis->arena, *scratch = oc_arena_child(arena);
  oc_pool_init(&analysis->pool, arena, &program->pool);
  analysis->context =
      (oc_context){.script = model->engine->script,
                   .pool = &analysis->pool,
                   .policy = settings->policy,
                   .op_rules = OC_NEW(arena, oc_op_rules, program->op_types.entries.count),
                   .records = program->records,
                   .plan = &analysis->plan};
  analysis->plan.arena = arena;
  analysis->costing = (oc_costing){.context = &analysis->context, .arena = oc_arena_child(arena)};

  oc_inference inference;
  oc_inference_init(&inference, &analysis->context, &model->bindings, scratch);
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

oc_analysis *oc_analyse(opcost_model *model) {
  opcost_engine *engine = model->engine;
  const oc_settings *settings = oc_engine_settings(engine);
  oc_analysis *analysis = model->analysis;
  oc_reads changes = {0};
  bool usable =
      analysis && analysis->complete && analysis->rules_revision == settings->rules_revision;
  if (usable && analysis->revision != settings->revision)
    changes = oc_changes_since(engine->script, analysis->revision);
  if (!usable || oc_reads_meet(&analysis->reads, &changes)) {
    oc_analysis_release(analysis);
    analysis = model->analysis = calloc(1, sizeof *analysis);
    if (!analysis) oc_fail(&engine->guard, OPCOST_ERROR_MEMORY, "out of memory");
    analysis->references = 1;
    analysis->arena.guard = &engine->guard;
    plan_model(analysis, model, settings);
  }
  oc_cost_plan(&analysis->costing, &changes);
  analysis->revision = settings->revision;
  return analysis;
}
