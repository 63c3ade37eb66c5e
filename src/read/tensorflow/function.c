#include "read/tensorflow/function.h"

#include "read/common/attrs.h"
#include "read/common/graphs.h"
#include "read/tensorflow/attr.h"
#include "read/tensorflow/node.h"
#include "read/tensorflow/references.h"
#include "read/tensorflow/tensor.h"

#include <string.h>

static const OcTf__FunctionDef *unpack_function(oc_parts *nodes, oc_tf *reader, oc_arena *arena,
                                                oc_bytes_view message) {
  *nodes = OC_PARTS(OcTf__FunctionDef, node_def);
  return oc_unpack(&reader->decoder, arena, &oc_tf__function_def__descriptor, message,
                   OC_ASIDE(nodes));
}

static bool has_list(OcTf__OpDef__ArgDef **arguments, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (*oc_or_empty(arguments[i]->number_attr) || *oc_or_empty(arguments[i]->type_list_attr))
      return true;
  return false;
}

/* Only TensorFlow's built-in gradients take lists of tensors. Calls to such functions stay opaque.
 */
static void list_function(oc_tf *reader, oc_bytes_view message) {
  oc_parts nodes;
  oc_arena_reset(reader->main.item);
  const OcTf__OpDef *signature =
      unpack_function(&nodes, reader, reader->main.item, message)->signature;
  if (!signature || !signature->name) return;
  if (has_list(signature->input_arg, signature->n_input_arg)) return;
  if (has_list(signature->output_arg, signature->n_output_arg)) return;
  oc_library_add(&reader->library, signature->name,
                 (oc_packed_function){.name = signature->name,
                                      .definition = message,
                                      .node_count = nodes.count + signature->n_input_arg,
                                      .has_attrs = signature->n_attr > 0});
}

void oc_tf_list_functions(oc_tf *reader, oc_parts libraries) {
  for (oc_bytes_view library; oc_next_part(&library, &libraries);) {
    oc_parts functions = OC_PARTS(OcTf__FunctionDefLibrary, function);
    oc_unpack(&reader->decoder, reader->main.item, &oc_tf__function_def_library__descriptor,
              library, OC_ASIDE(&functions));
    for (oc_bytes_view message; oc_next_part(&message, &functions);) list_function(reader, message);
  }
}

static const oc_attr *read_defaults(oc_tf_body *body, const OcTf__OpDef *signature) {
  oc_pool *pool = &body->reader->program->pool;
  oc_fields fields = {0};
  for (size_t i = 0; i < signature->n_attr; i++)
    oc_add_field(pool, body->arena, &fields, oc_or_empty(signature->attr[i]->name),
                 oc_tf_attr(body, signature->attr[i]->default_value));
  return oc_table_or_null(pool, &fields);
}

/* NULL unless the attribute is `_output_shapes`, and has one. */
static const OcTf__TensorShapeProto *first_output_shape(const OcTf__AttrEntry *attr) {
  if (strcmp(oc_or_empty(attr->key), "_output_shapes") != 0 || !attr->value) return NULL;
  const OcTf__AttrValue__ListValue *list = attr->value->list;
  if (!list || !list->n_shape) return NULL;
  return list->shape[0];
}

/* The shape that each argument was traced with, or NULL. */
static const OcTf__TensorShapeProto **traced_shapes(oc_arena *arena,
                                                    const OcTf__FunctionDef *proto) {
  size_t count = proto->signature->n_input_arg;
  const OcTf__TensorShapeProto **shapes = OC_NEW(arena, const OcTf__TensorShapeProto *, count);
  for (size_t i = 0; i < proto->n_arg_attr; i++) {
    const OcTf__FunctionDef__ArgAttrsEntry *entry = proto->arg_attr[i];
    if (entry->key >= count || !entry->value) continue;
    for (size_t j = 0; j < entry->value->n_attr; j++) {
      const OcTf__TensorShapeProto *shape = first_output_shape(entry->value->attr[j]);
      if (shape) shapes[entry->key] = shape;
    }
  }
  return shapes;
}

static oc_declared declare(oc_tf_body *body, const OcTf__OpDef__ArgDef *argument,
                           const OcTf__TensorShapeProto *shape) {
  oc_tensor draft = oc_tf_draft(body->arena, argument->type, shape);
  if (*oc_or_empty(argument->type_attr)) {
    OcTf__AttrValue reference = {.placeholder = argument->type_attr};
    draft.dtype = oc_tf_named_dtype(oc_tf_attr(body, &reference));
  }
  /* For a variable, some versions record the shape of what the handle holds. */
  if (!shape || draft.dtype == OC_RESOURCE) draft.rank = OC_UNKNOWN_RANK;
  return (oc_declared){.tensor = oc_tensor_intern(&body->reader->program->pool, &draft)};
}

static void add_arguments(oc_tf_body *body, const OcTf__FunctionDef *proto) {
  oc_program *program = body->reader->program;
  const OcTf__TensorShapeProto **shapes = traced_shapes(body->arena, proto);
  for (size_t i = 0; i < proto->signature->n_input_arg; i++) {
    const OcTf__OpDef__ArgDef *argument = proto->signature->input_arg[i];
    const char *name = oc_or_empty(argument->name);
    const char *kept_name = oc_keep_name(program, name);
    oc_declared declared = declare(body, argument, shapes[i]);
    uint32_t node = oc_graph_add_source(program, body->graph, OC_INPUT, kept_name, declared);
    oc_map_put(&body->arguments, name, strlen(name), NULL)->number = node;
    *OC_PUSH(&program->arena, body->graph->inputs) = node;
  }
}

static void add_results(oc_tf_body *body, const OcTf__FunctionDef *proto) {
  oc_map returned = {.arena = body->arena};
  for (size_t i = 0; i < proto->n_ret; i++) {
    const char *key = oc_or_empty(proto->ret[i]->key);
    oc_map_put(&returned, key, strlen(key), NULL)->constant = proto->ret[i]->value;
  }
  for (size_t i = 0; i < proto->signature->n_output_arg; i++) {
    const OcTf__OpDef__ArgDef *result = proto->signature->output_arg[i];
    const char *name = oc_or_empty(result->name);
    const oc_entry *entry = oc_map_find(&returned, name, strlen(name));
    const char *reference = entry ? oc_or_empty(entry->constant) : "";
    oc_terminal *output = oc_tf_add_output(body, name, reference, true);
    output->declared = declare(body, result, NULL);
  }
  for (size_t i = 0; i < proto->n_control_ret; i++) {
    const char *reference =
        oc_format(body->arena, "^%s", oc_or_empty(proto->control_ret[i]->value));
    oc_tf_add_output(body, oc_or_empty(proto->control_ret[i]->key), reference, false);
  }
}

typedef struct function_reading {
  oc_tf_body body;
  oc_bytes_view definition;
} function_reading;

static void read_function(void *argument) {
  function_reading *reading = argument;
  oc_tf_body *body = &reading->body;
  oc_parts nodes;
  const OcTf__FunctionDef *proto =
      unpack_function(&nodes, body->reader, oc_message_arena(body->arena), reading->definition);
  body->graph->is_function = true;
  body->defaults = read_defaults(body, proto->signature);
  add_arguments(body, proto);
  oc_tf_nodes(body, nodes);
  add_results(body, proto);
}

/* TensorFlow allows recursion. The inner call has no bound, so it stays opaque. */
const oc_graph *oc_tf_function(oc_tf_body *caller, const char *name, const oc_attr *attrs) {
  oc_packed_function *function = oc_library_find(&caller->reader->library, name);
  if (!function || function->being_read) return NULL;
  const oc_graph **instance = oc_library_instance(&caller->reader->library, function, attrs);
  if (*instance) return *instance;
  function_reading reading = {
      oc_tf_body_within(caller->reader, caller->arena, name, caller->depth + 1),
      function->definition};
  reading.body.call_attrs = attrs;
  function->being_read = true;
  oc_guard *guard = caller->arena->guard;
  if (oc_try(guard, read_function, &reading) != OPCOST_OK) {
    if (guard->status == OPCOST_ERROR_INPUT) oc_fail_within(guard, "function '%s': ", name);
    oc_fail(guard, guard->status, "%s", guard->message);
  }
  function->being_read = false;
  oc_arena_free(reading.body.arena);
  *instance = reading.body.graph;
  return *instance;
}
