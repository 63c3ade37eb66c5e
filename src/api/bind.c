/* What a caller says of a model: sizes, values, fetches and measurements. */
#include "api/model.h"
#include "passes/dim_formulas.h"
#include "passes/input_patterns.h"
#include "read/read.h"

typedef struct change {
  enum { DIM, FORMULA, INPUT, VALUE, FETCH, DONATE, MEASURE, MEASURE_FILE, MEASURE_BYTES } kind;
  const char *name;
  int64_t number;
  const char *formula;
  const opcost_tensor *tensor;
  oc_bytes_view bytes;
  opcost_model *model;
} change;

/* Analyses are found by their dims and shapes, and do not depend on donations or measured times. */
static void apply_change(void *argument) {
  const change *c = argument;
  opcost_model *model = c->model;
  oc_guard *guard = &model->engine->guard;
  if (!c->name) oc_fail(guard, OPCOST_ERROR_ARGUMENT, "a name is missing");
  if (c->kind == MEASURE && c->number < 0)
    oc_fail(guard, OPCOST_ERROR_ARGUMENT, "the time of node '%s' is negative", c->name);
  switch (c->kind) {
  case DIM: oc_bind_dim(model->bindings, c->name, c->number); return;
  case FORMULA: oc_bind_dim_formula(model->bindings, c->name, c->formula); return;
  case INPUT: oc_bind_matching_inputs(model->bindings, c->tensor); return;
  case VALUE: oc_bind_value(model->bindings, c->tensor); break;
  case FETCH: oc_bind_fetch(model->bindings, c->name); break;
  case DONATE: oc_donate_matching_inputs(model->bindings, c->name); return;
  case MEASURE: oc_add_measured_time(model->measurements, c->name, c->number); return;
  case MEASURE_FILE: oc_read_measurements(model->measurements, c->name); break;
  case MEASURE_BYTES: oc_read_measured_bytes(model->measurements, c->bytes, c->name); break;
  }
  oc_forget_analyses(&model->analyses);
}

static opcost_status apply(opcost_model *model, change c) {
  c.model = model;
  bool names_own_file = c.kind == MEASURE_FILE || c.kind == MEASURE_BYTES;
  return oc_engine_call(model->engine, names_own_file ? NULL : model->name, apply_change, &c);
}

opcost_status opcost_model_bind_dim(opcost_model *model, const char *name, int64_t size) {
  return apply(model, (change){DIM, name, .number = size});
}

opcost_status opcost_model_bind_dim_formula(opcost_model *model, const char *name,
                                            const char *formula) {
  return apply(model, (change){FORMULA, name, .formula = formula ? formula : ""});
}

opcost_status opcost_model_set_input(opcost_model *model, const opcost_tensor *input) {
  return apply(model, (change){INPUT, input ? input->name : NULL, .tensor = input});
}

opcost_status opcost_model_set_value(opcost_model *model, const opcost_tensor *input) {
  return apply(model, (change){VALUE, input ? input->name : NULL, .tensor = input});
}

opcost_status opcost_model_fetch(opcost_model *model, const char *name) {
  return apply(model, (change){FETCH, .name = name});
}

opcost_status opcost_model_donate(opcost_model *model, const char *name) {
  return apply(model, (change){DONATE, .name = name});
}

opcost_status opcost_model_measure(opcost_model *model, const char *node, int64_t time_ns) {
  return apply(model, (change){MEASURE, node, .number = time_ns});
}

opcost_status opcost_model_measure_file(opcost_model *model, const char *path) {
  return apply(model, (change){MEASURE_FILE, .name = path});
}

opcost_status opcost_model_read_measurements(opcost_model *model, const void *bytes, size_t size,
                                             const char *name) {
  oc_bytes_view view = {bytes, bytes ? size : 0};
  return apply(model, (change){MEASURE_BYTES, name ? name : "measurements", .bytes = view});
}

static void clear_measurements(void *argument) {
  opcost_model *model = argument;
  oc_measurements *none = oc_shared_measurements(&model->engine->script->scratch);
  /* A profile may have settled sizes. */
  if (model->measurements->profiled.entries.count) oc_forget_analyses(&model->analyses);
  oc_arena_retain(none->arena);
  oc_arena_release(model->measurements->arena);
  model->measurements = none;
  model->bindings->measurements = none;
}

opcost_status opcost_model_clear_measurements(opcost_model *model) {
  return oc_engine_call(model->engine, model->name, clear_measurements, model);
}
