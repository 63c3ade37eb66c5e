#include "passes/infer/loops.h"

enum { MOST_PASSES = 32 /* in one stage */, LAST_STAGE = 16 };

static uint8_t stage_of(const oc_graph *graph, const uint8_t *stages, const oc_node *node) {
  uint8_t stage = 0;
  bool heads_loop = false;
  for (uint32_t i = 0; i < oc_use_count(node); i++) {
    oc_edge edge = node->edges[i];
    if (oc_is_back_edge(graph, node, edge))
      heads_loop = true;
    else if (edge.node != OC_NONE && stages[edge.node] > stage)
      stage = stages[edge.node];
  }
  if (heads_loop && stage < LAST_STAGE) stage++;
  return stage;
}

/* A node's stage counts the loops that lead to it. Each stage settles before the next closes its
 * loops, or those would keep what they saw of a list that an earlier loop had yet to fill. */
static void find_stages(oc_pass *p) {
  const oc_graph *graph = p->instance->graph;
  uint8_t *stages = OC_NEW(p->inference->scratch, uint8_t, graph->nodes.count);
  for (size_t i = 0; i < graph->nodes.count; i++) {
    uint32_t index = graph->order[i];
    stages[index] = stage_of(graph, stages, &graph->nodes.items[index]);
    if (p->demand[index] && stages[index] > p->last_stage) p->last_stage = stages[index];
  }
  p->stages = stages;
  p->stage = 1;
}

static bool has_changed(const oc_inferred *now, const oc_inferred *before) {
  return now->count && before->count && now->outputs[0] != before->outputs[0];
}

static bool loops_have_settled(const oc_pass *p) {
  const oc_graph *graph = p->instance->graph;
  if (!p->stages || p->give_up_on_loops) return true;
  if (!p->earlier) return false;
  for (size_t i = 0; i < graph->nodes.count; i++) {
    bool closes_loop = graph->nodes.items[i].closes_loop && p->stages[i] <= p->stage;
    if (closes_loop && has_changed(&p->instance->nodes[i], &p->earlier[i])) return false;
  }
  return true;
}

void oc_infer_until_settled(oc_pass *p) {
  if (p->instance->graph->has_loops) find_stages(p);
  for (int passes = 1;; passes++) {
    oc_infer_once(p);
    if (loops_have_settled(p)) {
      if (p->stage >= p->last_stage || p->give_up_on_loops) break;
      p->stage++;
      passes = 0;
    }
    p->earlier = p->instance->nodes;
    p->give_up_on_loops = passes == MOST_PASSES;
  }
}
