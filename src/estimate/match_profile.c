/* onnxruntime inlines a graph's calls before it runs it, the outer ones first, and numbers the new
 * nodes as it adds them. Node `n` of function `F` becomes "_inlfunc_F_n", and in later calls
 * "_inlfunc_F_token_7_n". A node with no name is called by its type and number. So the steps of a
 * graph and of its calls are taken in that order, and each takes the first free node of its name
 * that has its shapes. */
#include "estimate/match_profile.h"

#include <stdlib.h>
#include <string.h>

static const char inlined_prefix[] = "_inlfunc_";
static const char call_counter[] = "_token_";
static const char digits[] = "0123456789";

typedef OC_LIST(const oc_frame *) frame_list;
typedef OC_LIST(uint32_t) index_list;

typedef struct matcher {
  oc_estimate *estimate;
  const oc_plan *plan;
  oc_arena *scratch;
  frame_list *bodies; /* by step */
  oc_map outcomes; /* by oc_profiled_node: the runs that a step took, or NULL if of other shapes */
} matcher;

/* The nodes of one name, or the unnamed ones of one type: their places in the graph, in order. */
typedef struct queue {
  index_list places;
  size_t first_free;
} queue;

/* The nodes of one profiled graph, as steps take them. */
typedef struct free_nodes {
  const oc_profiled_graph *graph;
  oc_map by_name, unnamed_by_op; /* of queues */
  bool *taken;
} free_nodes;

typedef struct pairing {
  uint32_t step;
  const oc_profiled_node *node; /* NULL if none has the step's name */
  const oc_profiled_runs *runs; /* NULL if it has other shapes */
} pairing;

typedef OC_LIST(pairing) pairings;

/* ---- Shapes ---- */

static bool shape_agrees(const oc_profiled_shape *shape, const oc_tensor *tensor) {
  return !tensor->absent && oc_shape_admits(tensor->rank, tensor->dims, shape->rank, shape->dims);
}

/* A profile leaves some operands out, so its shapes need only be among the step's, in order. */
static bool inputs_agree(const oc_plan *plan, const oc_step *step, oc_profiled_shapes shapes) {
  const uint32_t *values = oc_step_links(plan, step);
  size_t found = 0;
  for (size_t i = 0; i < step->node->input_count && found < shapes.count; i++)
    if (shape_agrees(&shapes.items[found], plan->values.items[values[i]].tensor)) found++;
  return found == shapes.count;
}

static bool outputs_agree(const oc_plan *plan, const oc_step *step, oc_profiled_shapes shapes) {
  const oc_value *values = &plan->values.items[step->first_output];
  size_t found = 0;
  for (size_t i = 0; i < step->output_count && found < shapes.count; i++)
    if (shape_agrees(&shapes.items[found], values[i].tensor)) found++;
  return found == shapes.count;
}

static const oc_profiled_runs *runs_of(const oc_plan *plan, const oc_step *step,
                                       const oc_profiled_node *node) {
  for (const oc_profiled_runs *runs = node->latest; runs; runs = runs->earlier)
    if (inputs_agree(plan, step, runs->inputs) && outputs_agree(plan, step, runs->outputs))
      return runs;
  return NULL;
}

/* ---- Names ---- */

/* "_inlfunc_F_token_7_n" as "_inlfunc_F_n". */
static const char *without_call_counters(oc_arena *arena, const char *name) {
  if (strncmp(name, inlined_prefix, strlen(inlined_prefix)) != 0) return name;
  char *plain = OC_NEW(arena, char, strlen(name) + 1);
  for (size_t length = 0; *name;) {
    size_t count = 0;
    if (strncmp(name, call_counter, strlen(call_counter)) == 0)
      count = strspn(name + strlen(call_counter), digits);
    if (count)
      name += strlen(call_counter) + count;
    else
      plain[length++] = *name++;
  }
  return plain;
}

/* Whether it is "Type_N", as a node with no name is called here and in a profile. */
static bool is_default_name(const char *name, const char *op) {
  size_t length = strlen(op);
  if (strncmp(name, op, length) != 0 || name[length] != '_') return false;
  const char *number = name + length + 1;
  return *number && !number[strspn(number, digits)];
}

static void enqueue(oc_map *queues, const char *key, uint32_t place) {
  oc_entry *entry = oc_map_put(queues, key, strlen(key), NULL);
  if (!entry->pointer) entry->pointer = OC_NEW(queues->arena, queue, 1);
  queue *it = entry->pointer;
  *OC_PUSH(queues->arena, it->places) = place;
}

static queue *find_queue(const oc_map *queues, const char *key) {
  const oc_entry *entry = oc_map_find(queues, key, strlen(key));
  return entry ? entry->pointer : NULL;
}

static free_nodes list_free_nodes(oc_arena *arena, const oc_profiled_graph *graph) {
  free_nodes nodes = {graph, {.arena = arena}, {.arena = arena}, OC_NEW(arena, bool, graph->count)};
  for (uint32_t i = 0; i < graph->count; i++) {
    const oc_profiled_node *node = graph->items[i];
    enqueue(&nodes.by_name, without_call_counters(arena, node->name), i);
    if (is_default_name(node->name, node->op)) enqueue(&nodes.unnamed_by_op, node->op, i);
  }
  return nodes;
}

/* The nodes that the step may be, or NULL. `inlined` is false in the profiled graph's own frame. */
static queue *candidates(const free_nodes *nodes, const oc_step *step, bool inlined) {
  oc_arena *arena = nodes->by_name.arena;
  const char *name = step->node->name;
  const char *function = step->frame->function->name;
  if (function) {
    const char *prefixed = oc_format(arena, "%s%s_%s", inlined_prefix, function, name);
    queue *found = find_queue(&nodes->by_name, without_call_counters(arena, prefixed));
    if (found) return found;
  }
  const char *op = step->node->type->name;
  if (inlined && is_default_name(name, op)) return find_queue(&nodes->unnamed_by_op, op);
  return find_queue(&nodes->by_name, without_call_counters(arena, name));
}

/* ---- Pairs ---- */

static pairing take_node(const oc_plan *plan, free_nodes *nodes, uint32_t index, bool inlined) {
  /* Bounds the search, which a profile of other shapes would make quadratic. */
  enum { MOST_TRIED = 256 };
  const oc_step *step = &plan->steps.items[index];
  pairing pair = {.step = index};
  queue *it = candidates(nodes, step, inlined);
  if (!it) return pair;
  const uint32_t *places = it->places.items;
  while (it->first_free < it->places.count && nodes->taken[places[it->first_free]])
    it->first_free++;
  if (it->first_free == it->places.count) return pair;

  uint32_t chosen = places[it->first_free];
  for (size_t i = it->first_free; i < it->places.count && i < it->first_free + MOST_TRIED; i++) {
    if (nodes->taken[places[i]]) continue;
    pair.runs = runs_of(plan, step, nodes->graph->items[places[i]]);
    if (!pair.runs) continue;
    chosen = places[i];
    break;
  }
  nodes->taken[chosen] = true;
  pair.node = nodes->graph->items[chosen];
  return pair;
}

static bool is_inlined_call(const oc_step *step) { return step->enters && oc_callee(step->node); }

typedef struct placed_node {
  const oc_node *node;
  uint32_t step;
} placed_node;

typedef OC_LIST(placed_node) placed_nodes;

static int by_place_in_file(const void *left, const void *right) {
  const placed_node *a = left;
  const placed_node *b = right;
  return (a->node > b->node) - (a->node < b->node);
}

/* The frame's own steps. The plan has work on weights later than the file does. */
static placed_nodes in_file_order(const matcher *m, const oc_frame *frame) {
  placed_nodes own = {0};
  for (uint32_t i = frame->first; i < frame->end; i++) {
    const oc_step *step = &m->plan->steps.items[i];
    if (step->frame == frame) *OC_PUSH(m->scratch, own) = (placed_node){step->node, i};
  }
  if (own.count) qsort(own.items, own.count, sizeof *own.items, by_place_in_file);
  return own;
}

/* One pairing for each step of the frame and of the calls in it, in onnxruntime's order. */
static pairings pair_steps(const matcher *m, const oc_frame *top, const oc_profiled_graph *graph) {
  free_nodes nodes = list_free_nodes(m->scratch, graph);
  pairings pairs = {0};
  frame_list frames = {0};
  *OC_PUSH(m->scratch, frames) = top;
  for (size_t next = 0; next < frames.count; next++) {
    const oc_frame *frame = frames.items[next];
    placed_nodes own = in_file_order(m, frame);
    for (size_t i = 0; i < own.count; i++) {
      uint32_t step = own.items[i].step;
      if (is_inlined_call(&m->plan->steps.items[step]))
        *OC_PUSH(m->scratch, frames) = m->bodies[step].items[0];
      else
        *OC_PUSH(m->scratch, pairs) = take_node(m->plan, &nodes, step, frame != top);
    }
  }
  return pairs;
}

/* ---- Times ---- */

static bool apply_graph(matcher *m, const oc_frame *frame, const oc_profiled_graph *graph);

/* The branch with the most nodes in the profile, and of those the one with the fewest others. */
static const oc_frame *taken_branch(const matcher *m, frame_list branches,
                                    const oc_profiled_graph *graph) {
  const oc_frame *best = NULL;
  size_t best_found = 0;
  size_t best_size = 0;
  for (size_t i = 0; i < branches.count; i++) {
    pairings pairs = pair_steps(m, branches.items[i], graph);
    size_t found = 0;
    for (size_t j = 0; j < pairs.count; j++) found += pairs.items[j].runs != NULL;
    bool is_closer = found > best_found || (found == best_found && pairs.count < best_size);
    if (best && !is_closer) continue;
    best = branches.items[i];
    best_found = found;
    best_size = pairs.count;
  }
  return best;
}

/* A loop may have several frames, each for some of its trips. The last takes all that are left. */
static void set_trips(const matcher *m, uint32_t loop, int64_t trips) {
  oc_line *lines = m->estimate->lines;
  oc_guard *guard = m->scratch->guard;
  frame_list frames = m->bodies[loop];
  for (size_t f = 0; f < frames.count; f++) {
    const oc_frame *frame = frames.items[f];
    if (!frame->times) continue;
    int64_t times = trips;
    if (f + 1 < frames.count && frame->times < trips) times = frame->times;
    trips -= times;
    for (uint32_t i = frame->first; i < frame->end; i++)
      lines[i].runs = oc_multiply(guard, lines[i].runs / frame->times, times, "the count of runs");
  }
}

/* False if no node of the body took a time. */
static bool apply_body(matcher *m, uint32_t owner, const oc_profiled_runs *runs) {
  frame_list frames = m->bodies[owner];
  if (!frames.count || !runs->body.count) return false;
  if (frames.items[0]->alternative)
    return apply_graph(m, taken_branch(m, frames, &runs->body), &runs->body);

  bool applied = false;
  bool trips_guessed = false;
  for (size_t i = 0; i < frames.count; i++) {
    if (apply_graph(m, frames.items[i], &runs->body)) applied = true;
    if (frames.items[i]->guess) trips_guessed = true;
  }
  if (applied && trips_guessed) set_trips(m, owner, runs->trips);
  return applied;
}

static void record_outcome(matcher *m, const pairing *pair) {
  oc_entry *outcome = oc_map_put_address(&m->outcomes, pair->node, NULL);
  if (pair->runs) outcome->constant = pair->runs;
}

static bool apply_graph(matcher *m, const oc_frame *frame, const oc_profiled_graph *graph) {
  pairings pairs = pair_steps(m, frame, graph);
  bool applied = false;
  for (size_t i = 0; i < pairs.count; i++) {
    const pairing *pair = &pairs.items[i];
    if (pair->node) record_outcome(m, pair);
    if (!pair->runs) continue;
    bool body_is_timed = apply_body(m, pair->step, pair->runs);
    int64_t time_ns = body_is_timed ? pair->runs->own_time_ns : pair->runs->time_ns;
    oc_set_measured(m->estimate, pair->step, time_ns);
    applied = true;
  }
  return applied;
}

static bool has_timed_node(const matcher *m, const oc_profiled_graph *graph) {
  for (size_t i = 0; i < graph->count; i++) {
    const oc_entry *outcome = oc_map_find_address(&m->outcomes, graph->items[i]);
    if (outcome && outcome->constant) return true;
  }
  return false;
}

/* A body that no step took a time from is in its owner's time, so none of it is lost. */
static void list_unused(const matcher *m, const oc_profiled_graph *graph) {
  oc_estimate *estimate = m->estimate;
  for (size_t i = 0; i < graph->count; i++) {
    const oc_entry *outcome = oc_map_find_address(&m->outcomes, graph->items[i]);
    const oc_profiled_runs *runs = outcome ? outcome->constant : NULL;
    if (!outcome)
      *OC_PUSH(estimate->arena, estimate->unmatched) = graph->items[i]->name;
    else if (!runs)
      *OC_PUSH(estimate->arena, estimate->mismatched) = graph->items[i]->name;
    else if (has_timed_node(m, &runs->body))
      list_unused(m, &runs->body);
  }
}

void oc_apply_profile(oc_estimate *estimate, const oc_profiled_graph *profile) {
  const oc_plan *plan = estimate->plan;
  oc_arena *scratch = oc_arena_child(estimate->arena);
  frame_list *bodies = OC_NEW(scratch, frame_list, plan->steps.count);
  matcher m = {estimate, plan, scratch, bodies, .outcomes = {.arena = scratch}};
  for (size_t i = 0; i < plan->frames.count; i++) {
    const oc_frame *frame = plan->frames.items[i];
    if (frame->owner != OC_NONE) *OC_PUSH(scratch, bodies[frame->owner]) = frame;
  }
  for (size_t i = 0; i < plan->frames.count; i++)
    if (plan->frames.items[i]->owner == OC_NONE) apply_graph(&m, plan->frames.items[i], profile);
  list_unused(&m, profile);
  oc_arena_free(scratch);
}
