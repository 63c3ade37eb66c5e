#include "read/mlir/inputs.h"

#include "read/common/graphs.h"
#include "read/mlir/attr.h"
#include "read/mlir/jax.h"
#include "read/mlir/location.h"

#include <string.h>

/* The short form writes them beside each argument, and the generic form in one list. */
static const oc_attr *argument_attrs(const oc_mlir *in, const oc_mlir_function *function,
                                     size_t index) {
  const char *at = function->entry->arguments.items[index].dictionary;
  if (at) {
    oc_mlir there = oc_mlir_at(in, at);
    return oc_mlir_dictionary(&there);
  }
  const oc_attr *list = oc_attr_find(function->attrs, "arg_attrs");
  if (!list || list->kind != OC_ATTR_LIST || index >= list->count) return NULL;
  return list->items[index]->kind == OC_ATTR_TABLE ? list->items[index] : NULL;
}

/* It is bound to a global tensor of a SavedModel. So is an asset, which holds no tensor. */
static bool is_variable(const oc_attr *attrs, const oc_tensor *type) {
  return oc_attr_find(attrs, "tf_saved_model.bound_input") && type->held_count;
}

static const char *located_name(const oc_mlir *in, const oc_mlir_block *block, size_t from_end) {
  if (!block || from_end > block->arguments.count) return NULL;
  const oc_mlir_value *argument = &block->arguments.items[block->arguments.count - from_end];
  return oc_mlir_location_name(in, argument->location);
}

/* What each argument was called in Python, or NULL. */
static const char **python_names(const oc_mlir *in, const oc_mlir_function *main,
                                 const oc_mlir_block *wrapped) {
  size_t count = main->entry->arguments.count;
  const char **names = OC_NEW(in->scratch, const char *, count);
  for (size_t i = 0; i < count; i++) {
    names[i] = oc_attr_text(argument_attrs(in, main, i), "tf._user_specified_name");
    if (!names[i]) names[i] = located_name(in, main->entry, count - i);
    if (!names[i]) names[i] = located_name(in, wrapped, count - i);
  }
  return names;
}

/* TensorFlow calls every variable that a function captures "resource". */
static void forget_shared_names(const oc_mlir *in, const char **names, size_t count) {
  oc_map uses = {.arena = in->scratch};
  for (size_t i = 0; i < count; i++)
    if (names[i]) oc_map_put(&uses, names[i], strlen(names[i]), NULL)->number++;
  for (size_t i = 0; i < count; i++)
    if (names[i] && oc_map_find(&uses, names[i], strlen(names[i]))->number > 1) names[i] = NULL;
}

/* An argument goes by its own name, and by the one that it had in Python if no other had that. */
void oc_mlir_add_inputs(const oc_mlir *in, const oc_mlir_function *main,
                        const oc_mlir_block *wrapped) {
  size_t count = main->entry->arguments.count;
  const char **names = python_names(in, main, wrapped);
  forget_shared_names(in, names, count);
  for (size_t i = 0; i < count; i++) {
    uint32_t index = main->graph->inputs.items[i];
    oc_node *node = &main->graph->nodes.items[index];
    const oc_tensor *type = node->declared->tensor;
    if (is_variable(argument_attrs(in, main, i), type)) {
      node->role = OC_WEIGHT;
      node->is_buffer = !oc_is_parameter_dtype(type->held[0]->dtype); /* a captured constant */
      continue;
    }
    if (names[i]) oc_add_feed(in->program, oc_keep_name(in->program, names[i]), index);
    oc_add_feed(in->program, node->name, index);
  }
  oc_jax_name_dims(in, main->graph);
}
