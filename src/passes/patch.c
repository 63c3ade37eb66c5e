#include "passes/patch.h"

#include <string.h>

#include "passes/infer/graph.h"
#include "passes/infer/op.h"
#include "script/protected_call.h"

typedef struct patch {
  oc_analysis *analysis;
  oc_inference inference;
  oc_changed_steps changed;
  bool died_out; /* no other step is affected */
} patch;

static oc_analysis *copy_analysis(oc_analysis *earlier, const oc_analysis_request *request) {
  oc_analysis *original = earlier->original ? earlier->original : earlier;
  oc_analysis *copy = oc_new_analysis(request->script, original->arena);
  oc_arena *arena = copy->arena;
  *copy = *earlier;
  copy->arena = arena;
  copy->original = original;
  copy->replacements = request->replacements;
  copy->revision = request->settings->revision;
  copy->reported = false;
  copy->latest_estimate = (oc_kept_estimate){0};
  copy->plan = oc_plan_copy(arena, &earlier->plan);
  copy->context.plan = &copy->plan;
  copy->context.work_arena = NULL;
  copy->costing = (oc_costing){
      .context = &copy->context, .cached = earlier->costing.cached, .arena = oc_arena_child(arena)};

  for (const oc_replacement *it = copy->replacements; it != earlier->replacements; it = it->earlier)
    if (it->node.type->id >= copy->type_count) copy->type_count = it->node.type->id + 1;
  copy->context.op_rules = OC_NEW(arena, oc_op_rules, copy->type_count);
  memcpy(copy->context.op_rules, earlier->context.op_rules,
         earlier->type_count * sizeof(oc_op_rules));
  return copy;
}

/* Those after `done`, oldest first. A node that no output needs has no step. */
static void put_in_nodes(patch *p, const oc_replacement *latest, const oc_replacement *done) {
  if (latest == done) return;
  put_in_nodes(p, latest->earlier, done);
  oc_plan *plan = &p->analysis->plan;
  for (uint32_t i = 0; i < plan->steps.count; i++) {
    oc_step *step = &plan->steps.items[i];
    if (step->node != latest->old) continue;
    step->node = &latest->node;
    step->scope = latest->node.scope;
    oc_add_changed_step(&p->changed, i);
    return;
  }
}

static oc_inferred infer_step(oc_inference *inference, const oc_step *step) {
  const oc_plan *plan = inference->context->plan;
  const oc_graph *main = inference->bindings->program->main;
  const oc_tensor **inputs = OC_NEW(inference->scratch, const oc_tensor *, step->node->input_count);
  for (uint32_t i = 0; i < step->node->input_count; i++)
    inputs[i] = plan->values.items[oc_step_links(plan, step)[i]].tensor;
  const oc_node *in_program = plan->values.items[step->first_output].node;
  oc_shape_query query = {.node = step->node,
                          .graph = main->id,
                          .index = (uint32_t)(in_program - main->nodes.items),
                          .inputs = inputs,
                          .function = step->frame->function};
  oc_variables variables = {.pool = inference->context->pool};
  return oc_infer_op(inference, &variables, &query, 0);
}

static bool can_infer_alone(const oc_inference *inference, const oc_step *step) {
  if (!step->isolated || !step->output_count || step->guess) return false;
  return !oc_has_body(step->node) && !oc_rules_for(inference->context, step->node->type)->annotated;
}

/* False if that may change more than the tensors of its outputs. */
static bool infer_again(patch *p, uint32_t index) {
  oc_inference *inference = &p->inference;
  oc_plan *plan = &p->analysis->plan;
  const oc_step *step = &plan->steps.items[index];
  if (!can_infer_alone(inference, step)) return false;
  oc_inferred inferred = infer_step(inference, step);
  if (inference->reads.node || inference->contradicted != p->analysis->contradicted) return false;
  if (!inferred.isolated || inferred.stale || inferred.count != step->output_count) return false;

  bool reaches_readers = false;
  for (uint32_t port = 0; port < inferred.count; port++) {
    const oc_tensor *output = plan->values.items[step->first_output + port].tensor;
    if (output == inferred.outputs[port]) continue;
    /* A known value decides where its step runs, and whether fusion passes over it. */
    if (output->value || inferred.outputs[port]->value) return false;
    oc_plan_set_tensor(plan, step->first_output + port, inferred.outputs[port]);
    reaches_readers = true;
  }
  return !reaches_readers || oc_add_readers(&p->changed, plan, index);
}

static void infer_changed_steps(void *argument) {
  patch *p = argument;
  for (uint32_t i = 0; i < p->changed.count; i++)
    if (!infer_again(p, p->changed.items[i])) return;
  p->died_out = true;
}

/* A shape rule sees no producers here, so one that fails is left to the whole passes. */
static bool follow_changes(patch *p, const oc_analysis_request *request) {
  oc_script *script = request->script;
  oc_inference_init(&p->inference, &p->analysis->context, request->bindings, &script->scratch);
  p->inference.cached = &request->cache->shapes;
  opcost_status status = oc_nested_protected_call(script, infer_changed_steps, p);
  if (status != OPCOST_OK && status != OPCOST_ERROR_RULE)
    oc_fail(script->guard, status, "%s", script->guard->message);
  return p->died_out;
}

oc_analysis *oc_patch_analysis(oc_analysis *earlier, const oc_analysis_request *request) {
  size_t count = request->replacements->count - oc_replacement_count(earlier->replacements);
  if (!earlier->patchable || count > OC_MOST_CHANGED_STEPS) return NULL;
  patch p = {.analysis = copy_analysis(earlier, request)};
  put_in_nodes(&p, request->replacements, earlier->replacements);
  if (!follow_changes(&p, request)) return NULL;
  oc_add_reads(&p.analysis->reads, &p.inference.reads);

  bool all_cached = earlier->cached_revision == request->settings->revision;
  if (earlier->costing.complete && all_cached)
    oc_cost_changed_steps(&p.analysis->costing, &earlier->costing, p.changed);
  return p.analysis;
}
