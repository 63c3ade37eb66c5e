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

static function declare_function(oc_mlir *in, const oc_mlir_op *op) {
  const oc_attr *attrs = oc_mlir_op_attrs(in, op, &(oc_fields){0});
  const char *name = op->symbol ? op->symbol : oc_attr_text(attrs, "sym_name");
  const char *visibility = oc_attr_text(attrs, "sym_visibility");
  if (!name) oc_mlir_fail(in, op->at, "this function has no sym_name");
  bool added = false;
  oc_entry *entry = oc_map_put(&in->functions, name, strlen(name), &added);
  if (!added) oc_mlir_fail(in, op->at, "function '%s' is defined twice", name);
  oc_graph *graph = entry->pointer = oc_graph_new(in->program, name);
  graph->is_function = true;
  bool hidden = op->is_private || (visibility && strcmp(visibility, "public") != 0) ||
                oc_attr_find(attrs, "tf_saved_model.initializer_type");
  return (function){graph, op, strcmp(name, "main") == 0 ? 3 : hidden ? 1 : 2};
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

/* An argument answers to the name that it had in Python, and to its own. One that is bound to a
 * global tensor of a SavedModel is a variable, and no input. */
static void add_feeds(oc_mlir *in, const function *entry) {
  const oc_mlir_block *block = entry->op->regions.items[0].items;
  for (size_t i = 0; i < block->arguments.count; i++) {
    uint32_t node = entry->graph->inputs.items[i];
    in->at = block->arguments.items[i].dictionary;
    const oc_attr *attrs = in->at ? oc_mlir_attr(in) : NULL;
    if (is_variable(attrs, block->arguments.items[i].type)) {
      entry->graph->nodes.items[node].role = OC_WEIGHT;
      continue;
    }
    const char *name = oc_attr_text(attrs, "tf._user_specified_name");
    if (name) add_feed(in->program, name, node);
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
  in.aliases = in.functions = (oc_map){.arena = scratch};
  oc_check_node_lines(scratch->guard, text, (const char *const[]){"%", "\"", NULL});
  oc_mlir_accept(&in, "\xEF\xBB\xBF");
  oc_mlir_block top = oc_mlir_file(&in);
  function entry = {0};
  read_module(&in, &top, &entry);
  if (!entry.graph) oc_fail(scratch->guard, OPCOST_ERROR_INPUT, "it has no function with a body");
  add_feeds(&in, &entry);
  program->main = entry.graph;
  program->typed = true;
}
