#include "graph/draft.h"

static const oc_ends EMPTY = {OC_NONE, OC_NONE};

/* An array whose items each start with their oc_neighbours. */
typedef struct linked {
  void *items;
  size_t item_size;
} linked;

static linked linked_nodes(oc_draft *draft) {
  return (linked){draft->nodes.items, sizeof(oc_draft_node)};
}

static linked linked_uses(oc_draft *draft) {
  return (linked){draft->uses.items, sizeof(oc_draft_use)};
}

static oc_neighbours *neighbours(linked array, uint32_t item) {
  return (void *)((char *)array.items + item * array.item_size);
}

static uint32_t *link_from(linked array, oc_ends *list, uint32_t previous) {
  return previous == OC_NONE ? &list->first : &neighbours(array, previous)->next;
}

static uint32_t *link_back_from(linked array, oc_ends *list, uint32_t next) {
  return next == OC_NONE ? &list->last : &neighbours(array, next)->previous;
}

static void insert_after(linked array, oc_ends *list, uint32_t previous, uint32_t item) {
  uint32_t next = *link_from(array, list, previous);
  *neighbours(array, item) = (oc_neighbours){previous, next};
  *link_from(array, list, previous) = item;
  *link_back_from(array, list, next) = item;
}

static void take_out(linked array, oc_ends *list, uint32_t item) {
  oc_neighbours around = *neighbours(array, item);
  *link_from(array, list, around.previous) = around.next;
  *link_back_from(array, list, around.next) = around.previous;
}

static void add_tensor(oc_draft *draft, const oc_tensor *type, uint32_t node) {
  *OC_PUSH(draft->arena, draft->tensors) =
      (oc_draft_tensor){.type = type, .node = node, .uses = EMPTY};
}

static uint32_t add_use(oc_draft *draft, uint32_t node, uint32_t body) {
  *OC_PUSH(draft->arena, draft->uses) =
      (oc_draft_use){.tensor = OC_DRAFT_ABSENT, .node = node, .body = body};
  return (uint32_t)draft->uses.count - 1;
}

void oc_draft_init(oc_draft *draft, oc_arena *arena, oc_program *program, const oc_graph *main) {
  *draft = (oc_draft){.arena = arena, .program = program};
  add_tensor(draft, oc_tensor_absent(&program->pool), OC_NONE);
  oc_draft_add_body(draft, main, OC_NONE);
}

uint32_t oc_draft_add_body(oc_draft *draft, const oc_graph *source, uint32_t parent) {
  *OC_PUSH(draft->arena, draft->bodies) = (oc_draft_body){
      .source = source, .prefix = "", .owner = OC_NONE, .parent = parent, .nodes = EMPTY};
  return (uint32_t)draft->bodies.count - 1;
}

uint32_t oc_draft_add_node(oc_draft *draft, const oc_node *node, uint32_t body, uint32_t previous) {
  uint32_t index = (uint32_t)draft->nodes.count;
  oc_check_node_count(draft->arena->guard, draft->nodes.count + 1);
  oc_draft_node added = {.node = *node,
                         .body = body,
                         .first_use = (uint32_t)draft->uses.count,
                         .first_output = (uint32_t)draft->tensors.count,
                         .step = OC_NONE,
                         .replaced_by = OC_NONE};
  if (node->extra) added.extra = *node->extra;
  added.node.extra = NULL;
  added.node.edges = NULL;
  added.node.edited = false;
  const oc_tensor *unknown = oc_tensor_unknown(&draft->program->pool);
  for (uint32_t i = 0; i < oc_draft_use_count(&added); i++) add_use(draft, index, body);
  for (uint32_t i = 0; i < node->output_count; i++) add_tensor(draft, unknown, index);
  *OC_PUSH(draft->arena, draft->nodes) = added;
  insert_after(linked_nodes(draft), &draft->bodies.items[body].nodes, previous, index);
  return index;
}

uint32_t oc_draft_add_source(oc_draft *draft, uint32_t body, oc_role role, const char *name,
                             oc_declared declared) {
  oc_draft_body *within = &draft->bodies.items[body];
  oc_node node = {.name = name, .role = (uint8_t)role, .output_count = 1};
  node.declared = oc_copy(&draft->program->arena, &declared, 1, sizeof declared);
  uint32_t index = oc_draft_add_node(draft, &node, body, within->nodes.last);
  if (role == OC_INPUT) *OC_PUSH(draft->arena, within->inputs) = index;
  oc_draft_tensor *tensor = &draft->tensors.items[oc_draft_node_at(draft, index)->first_output];
  if (declared.tensor) tensor->type = declared.tensor;
  tensor->weight = role == OC_WEIGHT;
  tensor->parameter = oc_is_parameter(&node);
  return index;
}

void oc_draft_make_buffer(oc_draft *draft, uint32_t node) {
  oc_draft_node *weight = oc_draft_node_at(draft, node);
  weight->node.is_buffer = true;
  draft->tensors.items[weight->first_output].parameter = false;
}

void oc_draft_connect(oc_draft *draft, uint32_t use, uint32_t tensor) {
  uint32_t before = draft->uses.items[use].tensor;
  bool is_output = draft->uses.items[use].node == OC_NONE;
  if (before != OC_DRAFT_ABSENT) {
    take_out(linked_uses(draft), &draft->tensors.items[before].uses, use);
    draft->tensors.items[before].output_uses -= is_output;
  }
  draft->uses.items[use].tensor = tensor;
  if (tensor == OC_DRAFT_ABSENT) return;
  oc_draft_tensor *read = &draft->tensors.items[tensor];
  insert_after(linked_uses(draft), &read->uses, read->uses.last, use);
  read->output_uses += is_output;
  oc_draft_node_at(draft, read->node)->was_read = true;
}

void oc_draft_add_output(oc_draft *draft, uint32_t body, uint32_t tensor, const char *name) {
  uint32_t use = add_use(draft, OC_NONE, body);
  oc_draft_connect(draft, use, tensor);
  *OC_PUSH(draft->arena, draft->bodies.items[body].outputs) =
      (oc_draft_output){.use = use, .name = name};
}

void oc_draft_clear_outputs(oc_draft *draft, uint32_t body) {
  oc_draft_body *within = &draft->bodies.items[body];
  for (size_t i = 0; i < within->outputs.count; i++)
    oc_draft_connect(draft, within->outputs.items[i].use, OC_DRAFT_ABSENT);
  within->outputs.count = 0;
}

void oc_draft_remove(oc_draft *draft, uint32_t node) {
  oc_draft_node *gone = oc_draft_node_at(draft, node);
  gone->removed = true;
  take_out(linked_nodes(draft), &draft->bodies.items[gone->body].nodes, node);
  for (uint32_t i = 0; i < oc_draft_use_count(gone); i++)
    oc_draft_connect(draft, gone->first_use + i, OC_DRAFT_ABSENT);
  for (uint32_t body = gone->first_body; body < gone->first_body + gone->body_count; body++) {
    const oc_ends *inner = &draft->bodies.items[body].nodes;
    oc_draft_clear_outputs(draft, body);
    while (inner->first != OC_NONE) {
      oc_draft_node_at(draft, inner->first)->extra.changed_at = gone->extra.changed_at;
      oc_draft_remove(draft, inner->first);
    }
  }
}

const oc_tensor *oc_draft_keep(oc_draft *draft, const oc_tensor *type) {
  oc_pool *pool = &draft->program->pool;
  return oc_tensor_anonymous(pool, oc_tensor_copy(pool, draft->arena, type));
}

/* The names of a node's dims stay while its rank does, for messages about those not bound. */
static const char *const *dim_names_for(const oc_declared *before, const oc_tensor *now) {
  if (!before || !before->tensor || before->tensor->rank != now->rank) return NULL;
  return before->dim_names;
}

static oc_declared *declare_outputs(oc_draft *draft, oc_draft_node *it) {
  oc_declared *declared = OC_NEW(&draft->program->arena, oc_declared, it->node.output_count);
  for (uint32_t i = 0; i < it->node.output_count; i++)
    declared[i].tensor = oc_draft_keep(draft, draft->tensors.items[it->first_output + i].type);
  if (it->node.role != OC_OP)
    declared->dim_names = dim_names_for(it->node.declared, declared->tensor);
  it->node.declared = declared;
  return declared;
}

void oc_draft_declare_outputs(oc_draft *draft, uint32_t node) {
  declare_outputs(draft, oc_draft_node_at(draft, node));
}

void oc_draft_pin(oc_draft *draft, uint32_t tensor, const oc_tensor *type) {
  oc_draft_node *it = oc_draft_node_at(draft, draft->tensors.items[tensor].node);
  draft->tensors.items[tensor].type = type;
  declare_outputs(draft, it);
  it->extra.declared_wins = true;
  it->extra.declared_for = NULL;
}

static const oc_tensor *dtype_alone(oc_draft *draft, const oc_tensor *type) {
  oc_tensor bare = {.dtype = type->dtype, .rank = OC_UNKNOWN_RANK};
  return oc_tensor_intern(&draft->program->pool, &bare);
}

/* A node that has never declared its shapes does not start to. */
static oc_declared *declare_dtypes(oc_draft *draft, oc_draft_node *it) {
  if (it->node.declared || it->extra.declared_for) return declare_outputs(draft, it);
  oc_declared *declared = OC_NEW(&draft->program->arena, oc_declared, it->node.output_count);
  for (uint32_t i = 0; i < it->node.output_count; i++)
    declared[i].tensor = dtype_alone(draft, draft->tensors.items[it->first_output + i].type);
  it->node.declared = declared;
  return declared;
}

void oc_draft_pin_dtype(oc_draft *draft, uint32_t tensor, const oc_tensor *type) {
  oc_draft_node *it = oc_draft_node_at(draft, draft->tensors.items[tensor].node);
  draft->tensors.items[tensor].type = type;
  if (!it->pinned || it->pinned != it->node.declared) it->pinned = declare_dtypes(draft, it);
  oc_declared *own = &it->pinned[tensor - it->first_output];
  own->tensor = own->tensor->rank == OC_UNKNOWN_RANK ? dtype_alone(draft, type) : type;
  it->extra.dtypes_win = true;
  it->extra.declared_for = NULL;
}

bool oc_draft_is_argument(const oc_draft *draft, uint32_t tensor) {
  if (tensor == OC_DRAFT_ABSENT) return false;
  const oc_draft_node *producer = oc_draft_node_at(draft, draft->tensors.items[tensor].node);
  return producer->node.role == OC_INPUT && producer->body != OC_DRAFT_MAIN;
}

uint32_t oc_draft_body_of(const oc_draft *draft, uint32_t tensor) {
  if (tensor == OC_DRAFT_ABSENT) return OC_DRAFT_MAIN;
  return oc_draft_node_at(draft, draft->tensors.items[tensor].node)->body;
}

bool oc_draft_encloses(const oc_draft *draft, uint32_t outer, uint32_t inner) {
  while (inner != outer && inner != OC_NONE) inner = draft->bodies.items[inner].parent;
  return inner == outer;
}

const char *oc_draft_node_name(oc_arena *arena, const oc_draft *draft, uint32_t node) {
  const oc_draft_node *it = oc_draft_node_at(draft, node);
  const char *prefix = draft->bodies.items[it->body].prefix;
  return *prefix ? oc_format(arena, "%s%s", prefix, it->node.name) : it->node.name;
}

const char *oc_draft_tensor_name(oc_arena *arena, const oc_draft *draft, uint32_t tensor) {
  if (tensor == OC_DRAFT_ABSENT) return "";
  uint32_t node = draft->tensors.items[tensor].node;
  const oc_draft_node *producer = oc_draft_node_at(draft, node);
  uint32_t port = tensor - producer->first_output;
  if (!oc_is_op(&producer->node)) return producer->node.name;
  if (producer->node.output_names) return producer->node.output_names[port];
  return oc_format(arena, "%s:%u", oc_draft_node_name(arena, draft, node), port);
}
