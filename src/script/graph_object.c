#include "script/graph_object.h"

#include "script/fields.h"
#include "script/objects.h"

enum { GRAPH_NAME, GRAPH_INPUTS, GRAPH_OUTPUTS, GRAPH_OPS };
static const char *const members[] = {"name", "inputs", "outputs", "ops"};

static void append_declared(const oc_script *script, const oc_declared *declared) {
  const oc_tensor *tensor = declared ? declared->tensor : NULL;
  if (!tensor) tensor = oc_tensor_unknown(script->call->context->pool);
  oc_push_tensor(script, tensor, OC_NONE);
  oc_append(script->L);
}

static void push_inputs(const oc_script *script, const oc_graph *graph) {
  lua_newtable(script->L);
  for (size_t i = 0; i < graph->inputs.count; i++)
    append_declared(script, graph->nodes.items[graph->inputs.items[i]].declared);
}

/* An output that is only a control edge has no tensor. */
static void push_outputs(const oc_script *script, const oc_graph *graph) {
  lua_newtable(script->L);
  for (size_t i = 0; i < graph->outputs.count; i++)
    if (graph->outputs.items[i].edge.port != OC_NONE)
      append_declared(script, &graph->outputs.items[i].declared);
}

/* The limits on calls bound both the depth and the length. */
static void append_ops(lua_State *L, const oc_graph *graph) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const oc_node *node = &graph->nodes.items[i];
    if (!oc_is_op(node)) continue;
    if (node->extra && node->extra->callee) {
      append_ops(L, node->extra->callee);
      continue;
    }
    const char *domain = node->type->domain;
    lua_pushfstring(L, "%s%s%s", domain, *domain ? ":" : "", node->type->name);
    oc_append(L);
  }
}

static int graph_field(lua_State *L) {
  const oc_object *object = oc_indexed_object(L);
  const oc_script *script = object->script;
  const oc_graph *graph = object->graph;
  switch (oc_find_name(&script->graph_members, L, 2)) {
  case GRAPH_NAME: lua_pushstring(L, graph->name); break;
  case GRAPH_INPUTS: push_inputs(script, graph); break;
  case GRAPH_OUTPUTS: push_outputs(script, graph); break;
  case GRAPH_OPS:
    lua_newtable(L);
    append_ops(L, graph);
    break;
  default: return oc_unknown_member(L, "graph field", &script->graph_members);
  }
  return 1;
}

void oc_define_graph_type(oc_script *script) {
  oc_object_type type = {OC_KEPT_GRAPH_TYPE, members, OC_COUNT(members), .index = graph_field};
  oc_define_type(script, &script->graph_members, &type);
}
