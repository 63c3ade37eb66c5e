#include "graph/graph.h"

#include <string.h>

#include "graph/scope.h"

void oc_program_init(oc_program *program, oc_guard *guard, const char *name) {
  *program = (oc_program){.arena = {.guard = guard},
                          .op_types = {.arena = &program->arena},
                          .modules = {.arena = &program->arena},
                          .data_files = {.arena = &program->arena}};
  oc_pool_init(&program->pool, &program->arena, NULL);
  program->name = oc_intern_string(&program->pool, name);
}

static void free_program(void *program) { oc_arena_free(&((oc_program *)program)->arena); }

oc_program *oc_program_new(oc_arena *owner, const char *name) {
  oc_program *program = OC_NEW(owner, oc_program, 1);
  *oc_defer(owner, free_program) = program;
  oc_program_init(program, owner->guard, name);
  return program;
}

oc_program *oc_program_alias(oc_arena *owner, const oc_program *original) {
  oc_program *alias = oc_copy(owner, original, 1, sizeof *original);
  alias->arena = (oc_arena){.guard = owner->guard};
  *oc_defer(owner, free_program) = alias;
  oc_pool_init(&alias->pool, &alias->arena, NULL);
  alias->graphs.items = (oc_graph **)oc_copy(&alias->arena, (const void *)original->graphs.items,
                                             original->graphs.count, sizeof(oc_graph *));
  alias->graphs.capacity = original->graphs.count;
  return alias;
}

static void check_name(const oc_program *program, const char *name, size_t length) {
  if (length > OC_MAX_NAME)
    oc_fail(program->arena.guard, OPCOST_ERROR_LIMIT,
            "the name '%.40s...' has %zu bytes, past the limit of %d", name, length, OC_MAX_NAME);
}

const char *oc_program_name(oc_program *program, const char *name, size_t length) {
  check_name(program, name, length);
  return oc_copy_text(&program->arena, name, length);
}

const oc_op_type *oc_op_type_intern(oc_program *program, opcost_dialect dialect, const char *domain,
                                    const char *name, int opset) {
  size_t name_size = strlen(name) + 1;
  size_t domain_size = strlen(domain) + 1;
  check_name(program, name, name_size - 1);
  check_name(program, domain, domain_size - 1);
  /* The key is one word for the dialect and opset, then the name and the domain. */
  size_t size = sizeof(uint64_t) + name_size + domain_size;
  uint64_t *key = oc_pool_key(&program->pool, size / sizeof *key + 1);
  key[0] = (uint64_t)dialect << 32 | (uint32_t)opset;
  memcpy(key + 1, name, name_size);
  memcpy((char *)(key + 1) + name_size, domain, domain_size);
  oc_entry *entry = oc_map_put(&program->op_types, key, size, NULL);
  if (!entry->pointer) {
    const char *stored = entry->key + sizeof *key;
    oc_op_type type = {.name = stored,
                       .domain = stored + name_size,
                       .dialect = dialect,
                       .opset = opset,
                       .id = (uint32_t)program->op_types.entries.count - 1};
    entry->pointer = oc_copy(&program->arena, &type, 1, sizeof type);
  }
  return entry->pointer;
}

const oc_op_type *oc_usual_type(const oc_program *program) {
  for (size_t i = 0; i < program->op_types.entries.count; i++) {
    const oc_op_type *type = program->op_types.entries.items[i]->pointer;
    if (type && !*type->domain) return type;
  }
  return NULL;
}

oc_graph *oc_graph_new(oc_program *program, const char *name) {
  oc_graph *graph = OC_NEW(&program->arena, oc_graph, 1);
  graph->name = oc_program_name(program, name, strlen(name));
  graph->id = (uint32_t)program->graphs.count;
  *OC_PUSH(&program->arena, program->graphs) = graph;
  return graph;
}

static void check_operands(const oc_program *program, const char *name, size_t count) {
  if (count > OC_MAX_OPERANDS)
    oc_fail(program->arena.guard, OPCOST_ERROR_LIMIT,
            "node '%s' has %zu operands, past the limit of %d", name, count, OC_MAX_OPERANDS);
}

void oc_check_node_count(oc_guard *guard, size_t count) {
  if (count > OC_MAX_NODES)
    oc_fail(guard, OPCOST_ERROR_LIMIT, "more nodes than the limit of %d", OC_MAX_NODES);
}

uint32_t oc_graph_add(oc_program *program, oc_graph *graph, const oc_node *node) {
  program->node_count++;
  oc_check_node_count(program->arena.guard, program->node_count);
  check_operands(program, node->name, node->input_count);
  *OC_PUSH(&program->arena, graph->nodes) = *node;
  return (uint32_t)graph->nodes.count - 1;
}

uint32_t oc_graph_add_source(oc_program *program, oc_graph *graph, oc_role role, const char *name,
                             oc_declared declared) {
  oc_node node = {.name = name, .role = (uint8_t)role, .output_count = 1};
  node.declared = oc_copy(&program->arena, &declared, 1, sizeof declared);
  return oc_graph_add(program, graph, &node);
}

void oc_graph_add_record(oc_program *program, oc_node node, const oc_tensor *const *inputs,
                         size_t input_count, const oc_tensor *const *outputs, size_t output_count) {
  check_operands(program, node.name, output_count);
  node.scope = oc_scope_of_name(&program->pool, node.name);
  node.edges = OC_NEW(&program->arena, oc_edge, input_count);
  node.input_count = (uint32_t)input_count;
  for (size_t i = 0; i < input_count; i++)
    node.edges[i].node = oc_graph_add_source(program, program->main, OC_INPUT, "",
                                             (oc_declared){.tensor = inputs[i]});
  oc_declared *declared = OC_NEW(&program->arena, oc_declared, output_count);
  for (size_t i = 0; i < output_count; i++) declared[i].tensor = outputs[i];
  node.declared = declared;
  node.output_count = (uint16_t)output_count;
  oc_graph_add(program, program->main, &node);
}

static void for_graphs_in(const oc_attr *attr, void (*visit)(void *, const oc_graph *),
                          void *context) {
  if (attr->kind == OC_ATTR_GRAPH) visit(context, attr->graph);
  for (size_t i = 0; attr->kind == OC_ATTR_LIST && i < attr->count; i++)
    for_graphs_in(attr->items[i], visit, context);
  for (size_t i = 0; attr->kind == OC_ATTR_TABLE && i < attr->count; i++)
    for_graphs_in(attr->fields[i].value, visit, context);
}

void oc_for_graphs_of(const oc_node *node, void (*visit)(void *, const oc_graph *), void *context) {
  if (node->attrs) for_graphs_in(node->attrs, visit, context);
  if (oc_callee(node)) visit(context, oc_callee(node));
}

void oc_mark_loop_node(oc_node *node) {
  const oc_dialect_info *dialect = oc_dialect_about(node->type->dialect);
  node->joins = oc_is_listed(node->type->name, dialect->joining_ops);
  node->closes_loop = oc_is_listed(node->type->name, dialect->loop_closing_ops);
}
