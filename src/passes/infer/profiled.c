#include "passes/infer/profiled.h"

#include <string.h>

#include "passes/infer/sizes.h"

static bool agrees(const oc_profiled_shape *shape, int rank, const int64_t *dims) {
  return shape->rank <= OC_MAX_RANK && oc_shape_admits(rank, dims, shape->rank, shape->dims);
}

/* onnxruntime's optimiser may leave a node's name on another op. */
static const oc_profiled_runs *runs_of(const oc_profiled_node *profiled, const oc_node *node) {
  if (!profiled || strcmp(profiled->op, node->type->name) != 0) return NULL;
  return profiled->latest;
}

/* A profile leaves out absent inputs and packed weights, and then only the first has its place. */
static void note_inputs(oc_inference *inference, const oc_node *node, oc_profiled_shapes shapes) {
  const oc_graph *main = inference->bindings->program->main;
  size_t placed = shapes.count == node->input_count ? shapes.count : 1;
  for (size_t i = 0; i < placed && i < shapes.count && i < node->input_count; i++) {
    uint32_t index = node->edges[i].node;
    if (index == OC_NONE) continue;
    const oc_node *input = &main->nodes.items[index];
    if (input->role != OC_INPUT || !input->declared || !input->declared->tensor) continue;
    const oc_tensor *declared = input->declared->tensor;
    if (declared->held_count || !agrees(&shapes.items[i], declared->rank, declared->dims)) continue;
    oc_map_put(&inference->profiled_inputs, &index, sizeof index, NULL)->constant =
        &shapes.items[i];
  }
}

const oc_profiled_shape *oc_profiled_input(const oc_inference *inference, uint32_t node) {
  const oc_entry *entry = oc_map_find(&inference->profiled_inputs, &node, sizeof node);
  return entry ? entry->constant : NULL;
}

static bool input_is_as_bound(const oc_inference *inference, uint32_t node,
                              const oc_profiled_shape *shape) {
  const oc_declared *declared = inference->bindings->program->main->nodes.items[node].declared;
  const oc_input_binding *binding = oc_binding_of(inference->bindings, node);
  if (binding && !agrees(shape, binding->rank, binding->dims)) return false;
  for (int axis = 0; axis < shape->rank; axis++) {
    const char *name = oc_dim_name(declared, axis);
    const oc_entry *size = name ? oc_map_find(&inference->sizes, name, strlen(name)) : NULL;
    if (size && size->number != shape->dims[axis]) return false;
  }
  return true;
}

static bool inputs_are_as_bound(const oc_inference *inference) {
  if (inference->contradicted) return false;
  for (uint32_t node = 0; node < inference->bindings->program->main->nodes.count; node++) {
    const oc_profiled_shape *shape = oc_profiled_input(inference, node);
    if (shape && !input_is_as_bound(inference, node, shape)) return false;
  }
  return true;
}

static void bind_named_dims(oc_inference *inference) {
  const oc_graph *main = inference->bindings->program->main;
  for (uint32_t node = 0; node < main->nodes.count; node++) {
    const oc_profiled_shape *shape = oc_profiled_input(inference, node);
    for (int axis = 0; shape && axis < shape->rank; axis++) {
      const char *name = oc_dim_name(main->nodes.items[node].declared, axis);
      if (name) oc_map_put(&inference->sizes, name, strlen(name), NULL)->number = shape->dims[axis];
    }
  }
}

/* A name that several bodies have stands for none of them. */
static void index_body(oc_map *by_name, const oc_profiled_node *owner, int depth) {
  if (depth > OC_MAX_GRAPH_DEPTH) return;
  const oc_profiled_graph *body = &owner->latest->body;
  for (size_t i = 0; i < body->count; i++) {
    const oc_profiled_node *node = body->items[i];
    bool is_new = false;
    oc_entry *entry = oc_map_put(by_name, node->name, strlen(node->name), &is_new);
    entry->constant = is_new ? node : NULL;
    index_body(by_name, node, depth + 1);
  }
}

void oc_use_profile(oc_inference *inference) {
  const oc_measurements *measurements = inference->bindings->measurements;
  const oc_graph *main = inference->bindings->program->main;
  if (!measurements || !measurements->profiled.entries.count) return;
  for (size_t i = 0; i < main->nodes.count; i++) {
    const oc_node *node = &main->nodes.items[i];
    if (!oc_is_op(node)) continue;
    const oc_profiled_node *profiled = oc_find_profiled(measurements, node->name);
    const oc_profiled_runs *runs = runs_of(profiled, node);
    if (!runs) continue;
    note_inputs(inference, node, runs->inputs);
    index_body(&inference->profiled_bodies, profiled, 0);
  }
  inference->uses_profile = inputs_are_as_bound(inference);
  if (inference->uses_profile)
    bind_named_dims(inference);
  else
    inference->profiled_inputs = (oc_map){.arena = inference->scratch};
}

/* Each call of a function has its own sizes, but all share one inference, so they get none. */
static const oc_profiled_node *find_node(const oc_inference *inference,
                                         const oc_shape_query *query) {
  const char *name = query->node->name;
  if (query->depth == 0) return oc_find_profiled(inference->bindings->measurements, name);
  if (query->function->name) return NULL;
  const oc_entry *entry = oc_map_find(&inference->profiled_bodies, name, strlen(name));
  return entry ? entry->constant : NULL;
}

/* An output's place among those that are present. */
static size_t place_of(const oc_node *node, uint32_t port) {
  size_t place = 0;
  for (uint32_t i = 0; i < port; i++) place += !node->output_names || *node->output_names[i];
  return place;
}

const oc_tensor *oc_profiled_output(const oc_inference *inference, const oc_shape_query *query,
                                    uint32_t port, const oc_tensor *tensor) {
  if (!inference->uses_profile || tensor->known) return tensor;
  const oc_node *node = query->node;
  const oc_profiled_runs *runs = runs_of(find_node(inference, query), node);
  if (!runs || port >= node->output_count) return tensor;
  if (runs->outputs.count != place_of(node, node->output_count)) return tensor;
  const oc_profiled_shape *shape = &runs->outputs.items[place_of(node, port)];
  if (!agrees(shape, tensor->rank, tensor->dims)) return tensor;
  oc_tensor draft = *tensor;
  draft.rank = shape->rank;
  draft.dims = shape->dims;
  return oc_tensor_assume(inference->context->pool, &draft, NULL);
}
