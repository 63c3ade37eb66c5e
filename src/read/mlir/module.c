#include "read/mlir/module.h"

#include "read/common/attrs.h"
#include "read/common/node_count.h"
#include "read/mlir/attr.h"
#include "read/mlir/graph.h"
#include "read/mlir/op.h"
#include "read/mlir/parser.h"
#include "read/mlir/text.h"
#include "read/mlir/tree.h"

#include <string.h>

typedef struct function {
  oc_graph *graph;
  const oc_mlir_op *op;
  int merit; /* as the main function */
} function;

static bool has_body(const oc_mlir_op *op) {
  return op->regions.count && op->regions.items[0].items[0].ops.count;
}

/* How well a function serves as the model. */
enum { PRIVATE = 1, PUBLIC, DEFAULT_SIGNATURE, MAIN, CHOSEN };

/* A SavedModel's function also goes by the names under which it is exported. */
static bool goes_by(const char *wanted, const char *name, const oc_attr *attrs) {
  const oc_attr *exported = oc_attr_find(attrs, "tf_saved_model.exported_names");
  for (size_t i = 0; exported && exported->kind == OC_ATTR_LIST && i < exported->count; i++) {
    const oc_attr *item = exported->items[i];
    if (item->kind == OC_ATTR_TEXT && strcmp(item->text, wanted) == 0) return true;
  }
  return strcmp(name, wanted) == 0;
}

static int merit_of(const oc_mlir *in, const oc_mlir_op *op, const char *name,
                    const oc_attr *attrs) {
  if (in->signature && goes_by(in->signature, name, attrs)) return CHOSEN;
  if (strcmp(name, "main") == 0) return MAIN;
  if (goes_by("serving_default", name, attrs)) return DEFAULT_SIGNATURE;
  const char *visibility = oc_attr_text(attrs, "sym_visibility");
  if (op->is_private || (visibility && strcmp(visibility, "public") != 0)) return PRIVATE;
  return oc_attr_find(attrs, "tf_saved_model.initializer_type") ? PRIVATE : PUBLIC;
}

static function declare_function(oc_mlir *in, const oc_mlir_op *op) {
  const oc_attr *attrs = oc_mlir_op_attrs(in, op, &(oc_fields){0});
  const char *name = op->symbol ? op->symbol : oc_attr_text(attrs, "sym_name");
  if (!name) oc_mlir_fail(in, op->at, "this function has no sym_name");
  bool added = false;
  oc_entry *entry = oc_map_put(&in->functions, name, strlen(name), &added);
  if (!added) oc_mlir_fail(in, op->at, "function '%s' is defined twice", name);
  oc_graph *graph = entry->pointer = oc_graph_new(in->program, name);
  graph->is_function = true;
  return (function){graph, op, merit_of(in, op, name, attrs)};
}

/* Each module has its own functions. `best` is the first of the greatest merit. */
static void read_module(oc_mlir *in, const oc_mlir_block *body, function *best) {
  OC_LIST(function) functions = {0};
  in->functions = (oc_map){.arena = in->scratch};
  for (size_t i = 0; i < body->ops.count; i++) {
    const oc_mlir_op *op = body->ops.items[i];
    if (strcmp(op->name, "func.func") != 0 || !has_body(op)) continue;
    function declared = declare_function(in, op);
    *OC_PUSH(in->scratch, functions) = declared;
    if (declared.merit > best->merit) *best = declared;
  }
  for (size_t i = 0; i < functions.count; i++)
    oc_mlir_fill_function(in, functions.items[i].graph, functions.items[i].op->regions.items);
  for (size_t i = 0; i < body->ops.count; i++) {
    const oc_mlir_op *op = body->ops.items[i];
    if (strcmp(op->name, "builtin.module") == 0 && has_body(op))
      read_module(in, op->regions.items[0].items, best);
  }
}

static void add_feed(oc_program *program, const char *name, uint32_t node) {
  *OC_PUSH(&program->arena, program->feeds) = (oc_terminal){.name = name, .edge = {node, 0}};
}

/* An asset, which is a file's name, is bound in the same way. */
static bool is_variable(const oc_attr *attrs, const oc_tensor *type) {
  return oc_attr_find(attrs, "tf_saved_model.bound_input") && type && type->held_count;
}

static const oc_attr *argument_attrs(oc_mlir *in, const oc_mlir_block *block, size_t i) {
  in->at = block->arguments.items[i].dictionary;
  return in->at ? oc_mlir_attr(in) : NULL;
}

static const char *python_name(const oc_attr *attrs) {
  return oc_attr_text(attrs, "tf._user_specified_name");
}

/* TensorFlow calls every variable that a function captures "resource". */
static oc_map count_python_names(oc_mlir *in, const oc_mlir_block *block) {
  oc_map counts = {.arena = in->scratch};
  for (size_t i = 0; i < block->arguments.count; i++) {
    const char *name = python_name(argument_attrs(in, block, i));
    if (name) oc_map_put(&counts, name, strlen(name), NULL)->number++;
  }
  return counts;
}

/* An argument goes by its own name, and by the one that it had in Python if no other had that. One
 * that is bound to a global tensor of a SavedModel is a variable, and no input. */
static void add_feeds(oc_mlir *in, const function *entry) {
  const oc_mlir_block *block = entry->op->regions.items[0].items;
  oc_map counts = count_python_names(in, block);
  for (size_t i = 0; i < block->arguments.count; i++) {
    uint32_t node = entry->graph->inputs.items[i];
    const oc_attr *attrs = argument_attrs(in, block, i);
    if (is_variable(attrs, block->arguments.items[i].type)) {
      entry->graph->nodes.items[node].role = OC_WEIGHT;
      continue;
    }
    const char *name = python_name(attrs);
    if (name && oc_map_find(&counts, name, strlen(name))->number == 1)
      add_feed(in->program, name, node);
    add_feed(in->program, entry->graph->nodes.items[node].name, node);
  }
}

bool oc_opens_mlir(oc_bytes_view start) {
  static const char *const openers[] = {"module ",    "module{", "builtin.module",
                                        "\"builtin.", "func ",   "func.func",
                                        "\"func.",    "!",       "{-#"};
  for (size_t i = 0; i < OC_COUNT(openers); i++)
    if (oc_starts_with(start, openers[i])) return true;
  return false;
}

void oc_read_mlir(oc_reading *reading) {
  oc_program *program = reading->program;
  oc_arena *scratch = reading->scratch;
  oc_bytes_view text = reading->file.bytes;
  const char *start = (const char *)text.data;
  oc_mlir in = {program, scratch, start, start, start + text.size, .line = 1};
  in.signature = reading->options->signature;
  if (reading->options->tag_count) oc_fail(scratch->guard, OPCOST_ERROR_INPUT, "MLIR has no tags");
  in.aliases = in.functions = (oc_map){.arena = scratch};
  oc_check_node_lines(scratch->guard, text, (const char *const[]){"%", "\"", NULL});
  oc_mlir_accept(&in, "\xEF\xBB\xBF");
  oc_mlir_block top = oc_mlir_file(&in);
  function entry = {0};
  read_module(&in, &top, &entry);
  if (!entry.graph) oc_fail(scratch->guard, OPCOST_ERROR_INPUT, "it has no function with a body");
  if (in.signature && entry.merit != CHOSEN)
    oc_fail(scratch->guard, OPCOST_ERROR_INPUT, "no function is called or exported as '%s'",
            in.signature);
  add_feeds(&in, &entry);
  program->main = entry.graph;
  program->typed = true;
}
