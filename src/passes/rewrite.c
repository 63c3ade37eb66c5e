#include "passes/rewrite.h"

#include "graph/draft_program.h"
#include "passes/cost.h"
#include "passes/infer/graph.h"
#include "passes/planning.h"
#include "passes/rewrite/fill_draft.h"
#include "passes/rewrite/infer_node.h"

/* A program with its shapes, and its works as the families count them. */
typedef struct costed_plan {
  oc_plan plan;
  oc_context context;
  oc_costing costing;
  oc_flattened flattened;
} costed_plan;

typedef struct pipeline {
  oc_arena *arena;
  oc_script *script;
  size_t count; /* of the rewrites in the queue */
  oc_rewritten result;
} pipeline;

static void plan_and_cost(costed_plan *out, oc_arena *arena, pipeline *p) {
  const oc_bindings *bindings = p->result.bindings;
  const oc_policy policy = {.sizing = oc_default_sizing(), .enter = true};
  out->context = oc_new_context(arena, p->script, &policy, bindings->program, &out->plan);
  oc_inference inference;
  oc_inference_init(&inference, &out->context, bindings, arena);
  out->flattened = oc_make_plan(&inference, p->result.changed_by);
  out->costing = (oc_costing){.context = &out->context, .arena = oc_arena_child(arena)};
  oc_cost_plan(&out->costing, &(oc_reads){0});

  oc_reads *reads = &p->result.log.reads;
  oc_add_reads(reads, &inference.reads);
  for (size_t i = 0; i < out->costing.results.count; i++)
    oc_add_reads(reads, &out->costing.results.items[i]->reads);
}

static const uint32_t *results_by_step(oc_arena *arena, const oc_costing *costing) {
  size_t count = costing->context->plan->steps.count;
  uint32_t *results = OC_NEW(arena, uint32_t, count);
  for (uint32_t i = 0; i < count; i++) results[i] = costing->steps[i].result;
  return results;
}

static void run_one(pipeline *p, size_t index) {
  const oc_program *before = p->result.bindings->program;
  oc_arena *scratch = oc_arena_child(p->arena);
  costed_plan costed;
  plan_and_cost(&costed, scratch, p);

  oc_program *program = oc_program_new(p->arena, before->name);
  program->format = before->format;
  oc_draft draft;
  oc_draft_init(&draft, scratch, program, before->main);
  oc_fill_draft(&draft, p->result.bindings, &costed.flattened, &costed.costing);
  oc_node_inferrer inferrer;
  oc_node_inferrer_init(&inferrer, &draft, &costed.context);
  oc_editing editing = {.context = &costed.context,
                        .draft = &draft,
                        .results = results_by_step(scratch, &costed.costing),
                        .infer = oc_infer_draft_node,
                        .inferrer = &inferrer};
  const char *name = oc_run_rewrite(&p->result.log, &editing, index);
  oc_add_reads(&p->result.log.reads, &inferrer.inference.reads);

  if (editing.changed) {
    oc_draft_finish(&draft);
    p->result.bindings = oc_bindings_new(p->arena, program);
    p->result.changed_by = name;
  } else {
    oc_arena_free(&program->arena);
  }
  oc_arena_free(scratch);
}

static void run_all(void *argument) {
  pipeline *p = argument;
  for (size_t i = 0; i < p->count; i++) run_one(p, i);
}

oc_rewritten oc_rewrite(oc_arena *arena, oc_script *script, const oc_bindings *bindings) {
  pipeline p = {.arena = arena,
                .script = script,
                .result = {.bindings = bindings, .log = {.arena = arena, .devices = 1}}};
  if (bindings->program->records) return p.result;
  p.count = oc_queue_rewrites(script, bindings->rewrites, bindings->program);
  p.result.any_ran = p.count > 0;
  if (p.count) oc_with_family_rules(script, run_all, &p);
  return p.result;
}
