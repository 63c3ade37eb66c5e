#include "read/mlir/module.h"

#include "read/common/node_count.h"
#include "read/mlir/attr.h"
#include "read/mlir/dialects/sdy.h"
#include "read/mlir/dialects/stablehlo.h"
#include "read/mlir/dialects/standard.h"
#include "read/mlir/dialects/tensorflow.h"
#include "read/mlir/graph.h"
#include "read/mlir/inputs.h"
#include "read/mlir/jax.h"
#include "read/mlir/op.h"
#include "read/mlir/parts.h"
#include "read/mlir/text.h"

#include <string.h>

static const oc_mlir_dialect *const dialects[] = {
    &oc_mlir_stablehlo,   &oc_mlir_chlo,      &oc_mlir_sdy,     &oc_mlir_tf,    &oc_mlir_tf_type,
    &oc_mlir_tf_executor, &oc_mlir_tf_device, &oc_mlir_builtin, &oc_mlir_func,  &oc_mlir_arith,
    &oc_mlir_cf,          &oc_mlir_scf,       &oc_mlir_tensor,  &oc_mlir_quant, NULL};

/* How likely a function is to be the model. */
typedef enum rank { NO_FUNCTION, HIDDEN, PUBLIC, DEFAULT_SIGNATURE, CALLED_MAIN, CHOSEN } rank;

typedef struct model {
  const char *signature; /* NULL, or the function that is asked for */
  oc_mlir_function main; /* the first function of the highest rank */
  rank main_rank;
  const oc_mlir_block *wrapped; /* or NULL */
} model;

typedef struct definition {
  oc_graph *graph;
  const oc_mlir_region *body;
} definition;

static bool is_with_body(const oc_mlir_op *op, const char *name) {
  if (strcmp(op->name, name) != 0 || !op->regions.count) return false;
  return op->regions.items[0].items[0].ops.count > 0;
}

static const oc_attr *attrs_of(const oc_mlir *in, const oc_mlir_op *op) {
  oc_fields fields = {0};
  oc_mlir_read_attrs(in, op, &fields);
  return oc_mlir_table(in, &fields);
}

static const char *symbol_of(const oc_mlir *in, const oc_mlir_op *op, const oc_attr *attrs) {
  const char *name = oc_attr_text(attrs, "sym_name");
  if (!name) oc_mlir_fail(in, op->at, "this '%s' has no sym_name", op->name);
  return name;
}

/* A SavedModel's function also goes by the names under which it is exported. */
static bool goes_by(const oc_mlir_function *function, const char *wanted) {
  const oc_attr *exported = oc_attr_find(function->attrs, "tf_saved_model.exported_names");
  for (size_t i = 0; exported && exported->kind == OC_ATTR_LIST && i < exported->count; i++) {
    const oc_attr *item = exported->items[i];
    if (item->kind == OC_ATTR_TEXT && strcmp(item->text, wanted) == 0) return true;
  }
  return strcmp(function->graph->name, wanted) == 0;
}

static rank rank_of(const oc_mlir_function *function, const char *signature) {
  if (signature && goes_by(function, signature)) return CHOSEN;
  if (strcmp(function->graph->name, "main") == 0) return CALLED_MAIN;
  if (goes_by(function, "serving_default")) return DEFAULT_SIGNATURE;
  const char *visibility = oc_attr_text(function->attrs, "sym_visibility");
  if (visibility && strcmp(visibility, "public") != 0) return HIDDEN;
  return oc_attr_find(function->attrs, "tf_saved_model.initializer_type") ? HIDDEN : PUBLIC;
}

static definition declare_function(const oc_mlir *in, const oc_mlir_op *op, model *found) {
  const oc_mlir_region *body = &op->regions.items[0];
  oc_mlir_function function = {.entry = &body->items[0], .attrs = attrs_of(in, op)};
  const char *name = symbol_of(in, op, function.attrs);
  function.graph = oc_graph_new(in->program, name);
  function.graph->is_function = true;
  const oc_attr *meaning = oc_graph_attr(oc_mlir_pool(in), function.graph);
  bool added = false;
  oc_map_put(in->symbols, name, strlen(name), &added)->constant = meaning;
  if (!added) oc_mlir_fail(in, op->at, "function '%s' is defined twice", name);

  if (strcmp(name, OC_JAX_WRAPPED_MAIN) == 0) found->wrapped = function.entry;
  rank own_rank = rank_of(&function, found->signature);
  if (own_rank > found->main_rank) {
    found->main = function;
    found->main_rank = own_rank;
  }
  return (definition){function.graph, body};
}

/* What is defined may name no other symbol, so that no chain of them can grow without bounds. */
static void define_symbol(const oc_mlir *in, const oc_mlir_op *op) {
  oc_mlir alone = *in;
  alone.symbols = &(oc_map){.arena = in->scratch};
  const oc_attr *attrs = attrs_of(&alone, op);
  const char *name = symbol_of(in, op, attrs);
  const oc_attr *meaning = oc_attr_find(attrs, op->form->defines);
  if (meaning) oc_map_put(in->symbols, name, strlen(name), NULL)->constant = meaning;
}

/* Each module has its own symbols. */
static void read_module(oc_mlir in, const oc_mlir_block *body, model *found) {
  in.symbols = &(oc_map){.arena = in.scratch};
  OC_LIST(definition) functions = {0};
  for (size_t i = 0; i < body->ops.count; i++) {
    const oc_mlir_op *op = body->ops.items[i];
    if (op->form->defines) define_symbol(&in, op);
    if (!is_with_body(op, "func.func")) continue;
    definition function = declare_function(&in, op, found);
    *OC_PUSH(in.scratch, functions) = function;
  }
  for (size_t i = 0; i < functions.count; i++)
    oc_mlir_fill_function(&in, functions.items[i].graph, functions.items[i].body);
  for (size_t i = 0; i < body->ops.count; i++) {
    const oc_mlir_op *op = body->ops.items[i];
    if (is_with_body(op, "builtin.module")) read_module(in, &op->regions.items[0].items[0], found);
  }
}

bool oc_opens_mlir(oc_bytes_view start) {
  static const char *const openers[] = {"module ", "module{",   "builtin.module", "\"builtin.",
                                        "func ",   "func.func", "\"func.",        "!",
                                        "{-#",     "sdy.mesh"};
  for (size_t i = 0; i < OC_COUNT(openers); i++)
    if (oc_starts_with(start, openers[i])) return true;
  return false;
}

void oc_read_mlir(oc_reading *reading) {
  oc_arena *scratch = reading->scratch;
  oc_bytes_view text = reading->file.bytes;
  if (reading->options->tag_count) oc_fail(scratch->guard, OPCOST_ERROR_INPUT, "MLIR has no tags");
  oc_check_node_lines(scratch->guard, text, (const char *const[]){"%", "\"", NULL});
  const char *start = (const char *)text.data;
  oc_mlir in = {.program = reading->program,
                .scratch = scratch,
                .dialects = dialects,
                .start = start,
                .at = start,
                .end = start + text.size,
                .line = 1,
                .aliases = &(oc_map){.arena = scratch},
                .location_names = &(oc_map){.arena = scratch},
                .scopes = &(oc_map){.arena = scratch},
                .symbols = &(oc_map){.arena = scratch}};
  oc_mlir_block top = oc_mlir_file(&in);

  model found = {.signature = reading->options->signature};
  read_module(in, &top, &found);
  if (found.main_rank == NO_FUNCTION)
    oc_fail(scratch->guard, OPCOST_ERROR_INPUT, "it has no function with a body");
  if (found.signature && found.main_rank != CHOSEN)
    oc_fail(scratch->guard, OPCOST_ERROR_INPUT, "no function is called or exported as '%s'",
            found.signature);
  oc_mlir_add_inputs(&in, &found.main, found.wrapped);
  in.program->main = found.main.graph;
  in.program->typed = true;
}
