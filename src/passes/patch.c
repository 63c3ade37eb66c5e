#include "passes/patch.h"

#include <string.h>

#include "passes/infer/graph.h"
#include "passes/infer/op.h"
#include "script/protected_call.h"

/* Each costs a search among the steps. With many more, whole passes are as fast. */
enum { MOST_REPLACEMENTS = 64 };

typedef struct patch {
  oc_analysis *analysis;
  oc_inference inference;
  uint32_t steps[MOST_REPLACEMENTS]; /* those that have new nodes, ascending */
  uint32_t nodes[MOST_REPLACEMENTS]; /* and where those are in the main graph */
  uint32_t count;
  bool keeps_outputs;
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

static void note_changed(patch *p, uint32_t step, uint32_t node) {
  if (oc_position_in((oc_group){p->steps, p->count}, step) != OC_NONE) return;
  uint32_t place = p->count++;
  for (; place > 0 && p->steps[place - 1] > step; place--) {
    p->steps[place] = p->steps[place - 1];
    p->nodes[place] = p->nodes[place - 1];
  }
  p->steps[place] = step;
  p->nodes[place] = node;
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
    note_changed(p, i, latest->index);
    return;
  }
}

static oc_inferred infer_step(oc_inference *inference, const oc_step *step, uint32_t node_index) {
  const oc_plan *plan = inference->context->plan;
  const oc_tensor **inputs = OC_NEW(inference->scratch, const oc_tensor *, step->node->input_count);
  for (uint32_t i = 0; i < step->node->input_count; i++)
    inputs[i] = plan->values.items[oc_step_links(plan, step)[i]].tensor;
  oc_shape_query query = {.node = step->node,
                          .graph = inference->bindings->program->main->id,
                          .index = node_index,
                          .inputs = inputs,
                          .function = step->frame->function};
  oc_variables variables = {.pool = inference->context->pool};
  return oc_infer_op(inference, &variables, &query, 0);
}

static bool keeps_outputs(patch *p, const oc_step *step, uint32_t node_index) {
  oc_inference *inference = &p->inference;
  if (!step->isolated || step->guess) return false;
  if (oc_rules_for(inference->context, step->node->type)->annotated) return false;
  oc_inferred inferred = infer_step(inference, step, node_index);
  if (inference->reads.node || inference->contradicted != p->analysis->contradicted) return false;
  if (!inferred.isolated || inferred.count != step->output_count) return false;
  const oc_value *outputs = &p->analysis->plan.values.items[step->first_output];
  for (uint32_t port = 0; port < inferred.count; port++)
    if (inferred.outputs[port] != outputs[port].tensor) return false;
  return true;
}

static void infer_new_nodes(void *argument) {
  patch *p = argument;
  for (uint32_t i = 0; i < p->count; i++)
    if (!keeps_outputs(p, &p->analysis->plan.steps.items[p->steps[i]], p->nodes[i])) return;
  p->keeps_outputs = true;
}

/* A shape rule sees no producers here, so one that fails is left to the whole passes. */
static bool all_keep_outputs(patch *p, const oc_analysis_request *request) {
  oc_script *script = request->script;
  oc_inference_init(&p->inference, &p->analysis->context, request->bindings, &script->scratch);
  p->inference.cached = &request->cache->shapes;
  opcost_status status = oc_nested_protected_call(script, infer_new_nodes, p);
  if (status != OPCOST_OK && status != OPCOST_ERROR_RULE)
    oc_fail(script->guard, status, "%s", script->guard->message);
  return p->keeps_outputs;
}

oc_analysis *oc_patch_analysis(oc_analysis *earlier, const oc_analysis_request *request) {
  size_t count = request->replacements->count - oc_replacement_count(earlier->replacements);
  if (!earlier->patchable || count > MOST_REPLACEMENTS) return NULL;
  patch p = {.analysis = copy_analysis(earlier, request)};
  put_in_nodes(&p, request->replacements, earlier->replacements);
  if (!all_keep_outputs(&p, request)) return NULL;
  oc_add_reads(&p.analysis->reads, &p.inference.reads);

  bool all_cached = earlier->cached_revision == request->settings->revision;
  if (earlier->costing.complete && all_cached)
    oc_cost_changed_steps(&p.analysis->costing, &earlier->costing, (oc_group){p.steps, p.count});
  return p.analysis;
}
