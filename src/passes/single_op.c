#include "passes/single_op.h"

#include <limits.h>

#include "estimate/run.h"
#include "graph/named_nodes.h"
#include "graph/order.h"
#include "passes/cost.h"
#include "passes/cost/lines.h"
#include "passes/infer/graph.h"
#include "passes/planning.h"
#include "script/ask_cost.h"

static bool is_weight(const oc_single_op *op, uint32_t input) {
  return input < CHAR_BIT * sizeof op->weights && (op->weights >> input & 1);
}

/* ---- As an op record ---- */

/* All that the estimate of a record points to. */
typedef struct record {
  oc_step step;
  oc_plan plan;
  oc_work work;
  oc_line line;
  oc_estimate estimate;
} record;

/* The step's values are its inputs and then its outputs. */
static void plan_record(record *r, oc_arena *arena, const oc_single_op *op) {
  static const oc_function no_function = {0};
  static const oc_frame top = {.prefix = "", .function = &no_function, .owner = OC_NONE};
  const oc_node *node = &op->node;
  uint32_t inputs = node->input_count;
  r->step = (oc_step){.node = node,
                      .frame = &top,
                      .runs = 1,
                      .use_count = inputs,
                      .first_output = inputs,
                      .output_count = node->output_count};
  oc_plan *plan = &r->plan;
  plan->arena = arena;
  plan->records = true;
  plan->steps.items = &r->step;
  plan->steps.count = 1;
  plan->links.items = OC_NEW(arena, uint32_t, inputs);
  plan->links.count = inputs;
  plan->values.count = inputs + node->output_count;
  oc_value *values = plan->values.items = OC_NEW(arena, oc_value, plan->values.count);
  for (uint32_t i = 0; i < inputs; i++) {
    values[i] = (oc_value){op->inputs[i], .producer = OC_NONE, .same_as = OC_NONE};
    plan->links.items[i] = i;
  }
  for (uint32_t i = 0; i < node->output_count; i++)
    values[inputs + i] = (oc_value){op->outputs[i], node, .producer = 0, .same_as = OC_NONE};
}

static void cost_record(record *r, oc_single_op *op, oc_script *script, const oc_policy *policy) {
  oc_arena *arena = &script->scratch;
  oc_value_state *states = OC_NEW(arena, oc_value_state, r->plan.values.count);
  for (uint32_t i = 0; i < op->node.input_count; i++) states[i].weight = is_weight(op, i);
  oc_context context = {.script = script,
                        .pool = &op->program->pool,
                        .policy = *policy,
                        .op_rules = op->op_rules,
                        .records = true,
                        .plan = &r->plan,
                        .states = states,
                        .work_arena = arena};
  r->work.inputs = OC_NEW(arena, oc_operand, r->plan.values.count);
  r->work.outputs = r->work.inputs + op->node.input_count;
  oc_reads reads = {0};
  oc_rules_for(&context, op->node.type);
  oc_ask_cost(&r->work, &reads, &context, 0, 0);
  op->read_name |= reads.name;
}

const oc_estimate *oc_estimate_record(oc_single_op *op, oc_script *script,
                                      const oc_settings *settings) {
  const oc_device *device = &settings->device;
  record *r = OC_NEW(&script->scratch, record, 1);
  plan_record(r, &script->scratch, op);
  cost_record(r, op, script, &settings->policy);

  oc_line *line = &r->line;
  line->work = &r->work;
  line->cost = r->work.cost;
  line->runs = 1;
  line->fused_into = OC_NONE;
  line->traffic = oc_cold_traffic(&r->work, true);
  if (!settings->policy.unitless)
    line->timing = oc_time(script->guard, device, &r->work, line->traffic, device->overlap);
  r->estimate.plan = &r->plan;
  r->estimate.policy.unitless = settings->policy.unitless;
  r->estimate.device = device;
  r->estimate.lines = line;
  return &r->estimate;
}

/* ---- As the only node of a graph ---- */

/* Returns their names. */
static const char **add_inputs(oc_linker *linker, const oc_single_op *op) {
  oc_program *program = op->program;
  const char **names = OC_NEW(&program->arena, const char *, op->node.input_count);
  for (uint32_t i = 0; i < op->node.input_count; i++) {
    const oc_tensor *tensor = oc_tensor_anonymous(&program->pool, op->inputs[i]);
    names[i] = "";
    if (tensor->absent) continue;
    names[i] = oc_format(&program->arena, "input_%u", i);
    oc_role role = is_weight(op, i) || tensor->value ? OC_WEIGHT : OC_INPUT;
    oc_build_source(linker, role, names[i], (oc_declared){.tensor = tensor});
  }
  return names;
}

static oc_named_op with_named_outputs(const oc_single_op *op) {
  oc_program *program = op->program;
  const oc_node *node = &op->node;
  const char **names = OC_NEW(&program->arena, const char *, node->output_count);
  oc_declared *declared = OC_NEW(&program->arena, oc_declared, node->output_count);
  for (uint32_t i = 0; i < node->output_count; i++) {
    names[i] = oc_format(&program->arena, "output_%u", i);
    if (op->outputs[i]->absent) continue;
    declared[i].tensor = oc_tensor_anonymous(&program->pool, op->outputs[i]);
  }
  return (oc_named_op){.name = node->name,
                       .type = node->type->name,
                       .domain = node->type->domain,
                       .dialect = node->type->dialect,
                       .opset = node->type->opset,
                       .outputs = node->output_count ? names : NULL, /* NULL: as its rule says */
                       .declared = node->output_count ? declared : NULL,
                       .output_count = node->output_count};
}

static const oc_node *build_graph(const oc_single_op *op, oc_arena *scratch) {
  oc_program *program = op->program;
  program->format = "graph";
  program->main = oc_graph_new(program, "main");
  oc_linker linker;
  oc_linker_init(&linker, program, program->main, NULL, scratch);
  const char **inputs = add_inputs(&linker, op);
  oc_named_op named = with_named_outputs(op);
  uint32_t index = oc_build_op(&linker, &named);
  oc_linker_begin_node(&linker, index, inputs, op->node.input_count);
  program->main->nodes.items[index].attrs = op->node.attrs;
  for (size_t i = 0; i < named.output_count; i++)
    oc_build_output(&linker, named.outputs[i], (oc_declared){0});
  oc_program_finish(program);
  return &program->main->nodes.items[index];
}

typedef struct planned {
  const oc_bindings *bindings;
  oc_context context;
  oc_plan plan;
  uint32_t step; /* the op's */
} planned;

static void take_outputs(oc_single_op *op, const planned *p) {
  const oc_step *step = &p->plan.steps.items[p->step];
  op->node.output_count = step->output_count;
  op->outputs = OC_NEW(p->plan.arena, const oc_tensor *, step->output_count);
  for (uint32_t i = 0; i < step->output_count; i++)
    op->outputs[i] = p->plan.values.items[step->first_output + i].tensor;
}

/* An op that lists no outputs and has no shape rule gets an unknown one, which marks its cost. */
static void assume_output(oc_single_op *op, oc_script *script) {
  oc_context context = {.script = script, .op_rules = op->op_rules};
  if (op->node.output_count || oc_rules_for(&context, op->node.type)->has_shape) return;
  op->node.output_count = 1;
  op->outputs = OC_NEW(&script->scratch, const oc_tensor *, 1);
  op->outputs[0] = oc_tensor_absent(&op->program->pool);
}

static planned *plan_graph(oc_single_op *op, oc_script *script, const oc_policy *policy) {
  oc_arena *arena = &script->scratch;
  assume_output(op, script);
  const oc_node *node = build_graph(op, arena);
  planned *p = OC_NEW(arena, planned, 1);
  p->bindings = oc_bindings_new(arena, op->program);
  p->context = oc_new_context(arena, script, policy, op->program, &p->plan);
  oc_inference inference;
  oc_inference_init(&inference, &p->context, p->bindings, arena);
  oc_make_plan(&inference, NULL);
  oc_plan_settle_runs(&p->plan);
  op->read_name |= inference.reads.name;
  while (p->plan.steps.items[p->step].node != node) p->step++;
  take_outputs(op, p);
  return p;
}

void oc_infer_single_op(oc_single_op *op, oc_script *script, const oc_settings *settings) {
  plan_graph(op, script, &settings->policy);
}

const oc_estimate *oc_estimate_in_graph(uint32_t *step, oc_single_op *op, oc_script *script,
                                        const oc_settings *settings) {
  oc_arena *arena = &script->scratch;
  planned *p = plan_graph(op, script, &settings->policy);
  oc_costing costing = {.context = &p->context, .arena = oc_arena_child(arena)};
  oc_cost_plan(&costing, &(oc_reads){0});
  for (size_t i = 0; i < costing.results.count; i++)
    op->read_name |= costing.results.items[i]->reads.name;

  oc_estimate *estimate = OC_NEW(arena, oc_estimate, 1);
  *estimate = (oc_estimate){.arena = arena,
                            .plan = &p->plan,
                            .policy = settings->policy,
                            .device = &settings->device,
                            .donated = &p->bindings->donated};
  oc_measurements none = oc_no_measurements(arena);
  oc_start_lines(estimate, &costing);
  oc_estimate_run(estimate, &none);
  *step = p->step;
  return estimate;
}
