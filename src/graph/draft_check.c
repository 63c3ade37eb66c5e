#include "graph/draft_check.h"

typedef struct task {
  uint32_t node;
  bool leaving; /* all that the node needs has been searched */
} task;

/* A depth-first search from the outputs. Its stack is explicit, since graphs are deep. */
typedef struct search {
  const oc_draft *draft;
  bool *live;
  bool *on_path; /* from an output to the node in hand */
  OC_LIST(task) stack;
} search;

bool oc_draft_is_root(const oc_draft_node *node) {
  /* The search skips the edges that close loops, so it would not reach their nodes. */
  return !node->was_read || node->node.role == OC_INPUT || node->node.closes_loop;
}

uint32_t oc_draft_control(const oc_draft *draft, const oc_draft_node *node, uint32_t control) {
  uint32_t index = node->controls[control];
  while (index != OC_NONE && oc_draft_node_at(draft, index)->removed)
    index = oc_draft_node_at(draft, index)->replaced_by;
  if (index == OC_NONE || oc_draft_node_at(draft, index)->body != node->body) return OC_NONE;
  return index;
}

static const char *name_of(const search *s, uint32_t node) {
  return oc_draft_node_name(s->draft->arena, s->draft, node);
}

/* The cycle is the part of the path from `first` on. Its newest changed node is blamed. */
static _Noreturn void fail_on_cycle(const search *s, uint32_t first) {
  uint32_t blamed = OC_NONE;
  for (size_t i = s->stack.count; i--;) {
    task open = s->stack.items[i];
    if (!open.leaving) continue;
    bool changed = oc_draft_node_at(s->draft, open.node)->extra.changed_at != NULL;
    if (changed && (blamed == OC_NONE || open.node > blamed)) blamed = open.node;
    if (open.node == first) break;
  }
  if (blamed == OC_NONE) blamed = first;
  const char *where = oc_draft_node_at(s->draft, blamed)->extra.changed_at;
  oc_fail(s->draft->arena->guard, OPCOST_ERROR_RULE, "%s: node '%s' now depends on its own output",
          where ? where : "a rewrite", name_of(s, blamed));
}

static void push(search *s, uint32_t node, bool leaving) {
  *OC_PUSH(s->draft->arena, s->stack) = (task){node, leaving};
}

static void need_node(search *s, uint32_t reader, uint32_t node) {
  if (node == OC_NONE) return;
  bool joins = reader != OC_NONE && oc_draft_node_at(s->draft, reader)->node.joins;
  if (joins && oc_draft_node_at(s->draft, node)->node.closes_loop) return;
  if (s->on_path[node]) fail_on_cycle(s, node);
  if (!s->live[node]) push(s, node, false);
}

static _Noreturn void fail_on_removed(const search *s, const oc_draft_use *use, uint32_t removed) {
  const oc_draft *draft = s->draft;
  const char *reader = "it makes an output of its graph";
  if (use->node != OC_NONE)
    reader = oc_format(draft->arena, "node '%s' still reads it", name_of(s, use->node));
  oc_fail(draft->arena->guard, OPCOST_ERROR_RULE, "%s: node '%s' was removed, but %s",
          oc_draft_node_at(draft, removed)->extra.changed_at, name_of(s, removed), reader);
}

static void need_use(search *s, uint32_t index) {
  const oc_draft_use *use = &s->draft->uses.items[index];
  uint32_t producer = s->draft->tensors.items[use->tensor].node;
  if (producer != OC_NONE && oc_draft_node_at(s->draft, producer)->removed)
    fail_on_removed(s, use, producer);
  need_node(s, use->node, producer);
}

static void need_body(search *s, uint32_t index) {
  const oc_draft_body *body = &s->draft->bodies.items[index];
  for (size_t i = 0; i < body->outputs.count; i++) need_use(s, body->outputs.items[i].use);
  for (uint32_t node = body->nodes.first; node != OC_NONE;) {
    const oc_draft_node *it = oc_draft_node_at(s->draft, node);
    if (oc_draft_is_root(it)) need_node(s, OC_NONE, node);
    node = it->among.next;
  }
}

static void enter(search *s, uint32_t index) {
  const oc_draft_node *node = oc_draft_node_at(s->draft, index);
  s->live[index] = true;
  s->on_path[index] = true;
  push(s, index, true);
  for (uint32_t i = 0; i < oc_draft_use_count(node); i++) need_use(s, node->first_use + i);
  for (uint32_t i = 0; i < node->node.control_count; i++)
    need_node(s, index, oc_draft_control(s->draft, node, i));
  for (uint32_t i = 0; i < node->body_count; i++) need_body(s, node->first_body + i);
}

const bool *oc_draft_find_live(const oc_draft *draft) {
  search s = {.draft = draft,
              .live = OC_NEW(draft->arena, bool, draft->nodes.count),
              .on_path = OC_NEW(draft->arena, bool, draft->nodes.count)};
  need_body(&s, OC_DRAFT_MAIN);
  while (s.stack.count) {
    task next = s.stack.items[--s.stack.count];
    if (next.leaving)
      s.on_path[next.node] = false;
    else if (!s.live[next.node])
      enter(&s, next.node);
  }
  return s.live;
}
