/* opcost_estimate_op(): a plan of one step, with no model around it. */
#include <stdlib.h>

#include "api/engine.h"
#include "api/host_values.h"
#include "api/nodes.h"
#include "graph/named_nodes.h"
#include "script/ask_cost.h"
#include "script/context.h"

enum { MOST_KEPT = 256 * 1024 /* bytes of interned tensors, before they are dropped */ };

typedef struct oc_single {
  oc_program types; /* only its op types, which last as long as the rules do */
  OC_LIST(oc_op_rules) op_rules;
  int64_t rules_revision;
  oc_arena arena;
  oc_pool pool;
  opcost_node node;
} oc_single;

static void empty_workspace(void *workspace) {
  oc_single *single = workspace;
  oc_arena_free(&single->types.arena);
  oc_arena_free(&single->arena);
  *single = (oc_single){0};
}

static oc_single *new_workspace(opcost_engine *engine) {
  oc_single *single = OC_NEW(&engine->arena, oc_single, 1);
  *oc_defer(&engine->arena, empty_workspace) = single;
  return single;
}

static oc_single *workspace(opcost_engine *engine, const oc_settings *settings) {
  if (!engine->single) engine->single = new_workspace(engine);
  oc_single *single = engine->single;
  if (single->rules_revision != settings->rules_revision) {
    empty_workspace(single);
    single->arena.guard = &engine->guard;
    oc_program_init(&single->types, &engine->guard, "op");
    single->rules_revision = settings->rules_revision;
  }
  if (!single->pool.arena || single->arena.held > MOST_KEPT) {
    oc_arena_free(&single->arena);
    oc_pool_init(&single->pool, &single->arena, NULL);
  }
  return single;
}

/* The step's values are its inputs and then its outputs. */
static void add_values(oc_plan *plan, oc_pool *pool, const opcost_op *op, const oc_node *node) {
  plan->values.count = op->input_count + op->output_count;
  plan->values.items = OC_NEW(plan->arena, oc_value, plan->values.count);
  plan->links.count = op->input_count;
  plan->links.items = OC_NEW(plan->arena, uint32_t, plan->links.count);
  oc_value *inputs = plan->values.items;
  oc_value *outputs = inputs + op->input_count;
  for (uint32_t i = 0; i < op->input_count; i++) {
    const oc_tensor *tensor = oc_tensor_from_host(pool, &op->inputs[i]);
    inputs[i] = (oc_value){tensor, .producer = OC_NONE, .same_as = OC_NONE};
    plan->links.items[i] = i;
  }
  for (uint32_t i = 0; i < op->output_count; i++) {
    const oc_tensor *tensor = oc_tensor_from_host(pool, &op->outputs[i]);
    outputs[i] = (oc_value){tensor, node, .producer = 0, .same_as = OC_NONE};
  }
}

static void view_work(oc_single *single, const oc_settings *settings, oc_plan *plan,
                      const oc_work *work) {
  oc_line line = {work, .cost = work->cost, .runs = 1, .fused_into = OC_NONE};
  oc_traffic cold = oc_cold_traffic(work, true);
  line.traffic = cold;
  if (!settings->policy.unitless)
    line.timing =
        oc_time(plan->arena->guard, &settings->device, work, cold, settings->device.overlap);
  oc_view_step(&single->node, NULL,
               &(oc_estimate){.plan = plan,
                              .policy.unitless = settings->policy.unitless,
                              .device = &settings->device,
                              .lines = &line},
               0);
}

typedef struct request {
  opcost_engine *engine;
  const opcost_op *op;
} request;

static void estimate_op(void *argument) {
  opcost_engine *engine = ((const request *)argument)->engine;
  const opcost_op *op = ((const request *)argument)->op;
  oc_arena *scratch = &engine->script->scratch;
  oc_check_op(&engine->guard, op);
  const oc_settings *settings = oc_engine_settings(engine);
  oc_single *single = workspace(engine, settings);
  oc_named_op named = {.type = op->type,
                       .domain = op->domain ? op->domain : "",
                       .dialect = op->dialect,
                       .opset = op->opset};
  oc_node *node = OC_NEW(scratch, oc_node, 1); /* a failure names it after this frame has gone */
  *node = (oc_node){.name = op->name ? op->name : op->type,
                    .type = oc_build_type(&single->types, &named),
                    .attrs = oc_attrs_from_host(&single->pool, scratch, op),
                    .input_count = (uint32_t)op->input_count};
  OC_RESERVE(&single->types.arena, single->op_rules, single->types.op_types.entries.count);

  oc_frame frame = {.prefix = "", .function = &(oc_function){0}, .owner = OC_NONE};
  oc_step step = {node,
                  &frame,
                  .runs = 1,
                  .use_count = node->input_count,
                  .first_output = node->input_count,
                  .output_count = (uint16_t)op->output_count};
  oc_plan plan = {.arena = scratch, .steps = {&step, 1, 1}, .records = true};
  add_values(&plan, &single->pool, op, node);
  oc_context context = {.script = engine->script,
                        .pool = &single->pool,
                        .policy = settings->policy,
                        .op_rules = single->op_rules.items,
                        .records = true,
                        .plan = &plan,
                        .states = OC_NEW(scratch, oc_value_state, plan.values.count),
                        .work_arena = scratch};
  oc_work work = {.inputs = OC_NEW(scratch, oc_operand, plan.values.count)};
  work.outputs = work.inputs + op->input_count;
  oc_rules_for(&context, node->type);
  oc_ask_cost(&work, &(oc_reads){0}, &context, 0, 0);
  view_work(single, settings, &plan, &work);
  single->node.name = op->name;
}

opcost_status opcost_estimate_op(const opcost_node **out, opcost_engine *engine,
                                 const opcost_op *op) {
  opcost_status status = oc_engine_call(engine, NULL, estimate_op, &(request){engine, op});
  *out = status == OPCOST_OK ? &engine->single->node : NULL;
  return status;
}
