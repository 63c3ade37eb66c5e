#include "passes/planning.h"

#include "passes/rewrite/blame.h"
#include "script/ask_cost.h"
#include "script/protected_call.h"

oc_context oc_new_context(oc_arena *arena, oc_script *script, const oc_policy *policy,
                          const oc_program *program, oc_plan *plan) {
  oc_pool *pool = OC_NEW(arena, oc_pool, 1);
  oc_pool_init(pool, arena, &program->pool);
  *plan = (oc_plan){.arena = arena};
  return (oc_context){.script = script,
                      .pool = pool,
                      .policy = *policy,
                      .op_rules = OC_NEW(arena, oc_op_rules, program->op_types.entries.count),
                      .records = program->records,
                      .plan = plan};
}

typedef struct flattening {
  oc_inference *inference;
  oc_flattened result;
} flattening;

static void flatten(void *argument) {
  flattening *job = argument;
  job->result = oc_flatten(job->inference->context->plan, job->inference);
}

static void flatten_rewritten(flattening *job, const char *rewrite) {
  const oc_inference *inference = job->inference;
  oc_script *script = inference->context->script;
  if (oc_nested_protected_call(script, flatten, job) == OPCOST_OK) return;
  if (script->guard->status == OPCOST_ERROR_MEMORY)
    oc_fail(script->guard, OPCOST_ERROR_MEMORY, "out of memory");
  const char *where =
      oc_nearest_change(inference->scratch, inference->bindings->program, inference->current);
  oc_fail_within(script->guard,
                 "%s: the rewrite leaves the graph invalid: ", where ? where : rewrite);
}

oc_flattened oc_make_plan(oc_inference *inference, const char *rewrite) {
  flattening job = {.inference = inference};
  if (rewrite)
    flatten_rewritten(&job, rewrite);
  else
    flatten(&job);
  if (!inference->context->records) oc_annotate(&inference->reads, inference->context);
  return job.result;
}
