/* A profile is a flat list of events. One that lies within another on the same thread is of that
 * node's body. Each event of the main graph, with those within it, gives one sample for each of
 * their nodes: the mean of that node's events. */
#include "read/measurements/profile.h"

#include "base/checked.h"
#include "read/measurements/events.h"

#include <stdlib.h>
#include <string.h>

/* What is added up for one oc_profiled_runs. */
typedef struct tally {
  oc_profiled_runs *runs;
  oc_profiled_node *node;
  const oc_event_shapes *shapes;
  size_t last_position;           /* of its events in the file */
  int64_t count, time, body_time; /* of its events in the current sample */
  int64_t most_body_events;       /* of one node of its body, in the current sample */
  oc_samples times, own_times, trips;
} tally;

/* An event that may still have others within it. */
typedef struct open_event {
  const oc_event *event;
  tally *tally;
} open_event;

typedef struct tree_builder {
  oc_sampling *sampling;
  oc_map nodes, tallies; /* by tree_key */
  OC_LIST(open_event) open;
  OC_LIST(tally *) sampled; /* those with events in the current sample */
  bool warm_up;             /* the current sample is of the first run */
} tree_builder;

typedef struct tree_key {
  const tally *owner;
  const oc_event_node *node;
  const oc_event_shapes *shapes;
} tree_key;

static int compare(int64_t a, int64_t b) { return (a > b) - (a < b); }

static int by_thread_and_start(const void *left, const void *right) {
  const oc_event *a = left;
  const oc_event *b = right;
  if (a->thread != b->thread) return compare(a->thread, b->thread);
  if (a->start_ns != b->start_ns) return compare(a->start_ns, b->start_ns);
  return compare((int64_t)a->position, (int64_t)b->position);
}

static bool is_within(const oc_event *inner, const oc_event *outer) {
  int64_t delay = inner->start_ns - outer->start_ns;
  return inner->thread == outer->thread && delay > 0 && delay < outer->duration_ns;
}

static oc_profiled_node *node_for(tree_builder *builder, tally *owner, const oc_event_node *about) {
  tree_key key = {.owner = owner, .node = about};
  oc_entry *entry = oc_map_put(&builder->nodes, &key, sizeof key, NULL);
  if (entry->pointer) return entry->pointer;
  oc_arena *kept = builder->sampling->kept;
  oc_profiled_node node = {.name = about->name, .op = about->op, .index = about->index};
  entry->pointer = oc_copy(kept, &node, 1, sizeof node);
  oc_profiled_graph *graph = owner ? &owner->runs->body : &builder->sampling->profile;
  *OC_PUSH(kept, *graph) = entry->pointer;
  return entry->pointer;
}

/* In the main graph each set of shapes has its own tally. In a body, all trips share one. */
static tally *tally_for(tree_builder *builder, tally *owner, const oc_event *event) {
  tree_key key = {.owner = owner, .node = event->node};
  if (!owner) key.shapes = event->shapes;
  oc_entry *entry = oc_map_put(&builder->tallies, &key, sizeof key, NULL);
  if (entry->pointer) return entry->pointer;
  tally added = {.runs = OC_NEW(builder->sampling->kept, oc_profiled_runs, 1),
                 .node = node_for(builder, owner, event->node),
                 .shapes = event->shapes};
  entry->pointer = oc_copy(builder->sampling->arena, &added, 1, sizeof added);
  return entry->pointer;
}

/* A warm-up counts only if the node has no other sample. */
static void add_sample(const tree_builder *builder, oc_samples *samples, int64_t value) {
  bool has_warm = samples->values.count > samples->superseded;
  if (builder->warm_up && has_warm) return;
  *OC_PUSH(builder->sampling->arena, samples->values) = value;
  if (builder->warm_up) samples->superseded++;
}

static void end_sample(tree_builder *builder) {
  for (size_t i = 0; i < builder->sampled.count; i++) {
    tally *it = builder->sampled.items[i];
    int64_t own_time = it->time > it->body_time ? it->time - it->body_time : 0;
    int64_t rounded_trips = (it->most_body_events + it->count / 2) / it->count;
    add_sample(builder, &it->times, it->time / it->count);
    add_sample(builder, &it->own_times, own_time / it->count);
    add_sample(builder, &it->trips, rounded_trips);
    it->count = it->time = it->body_time = it->most_body_events = 0;
  }
  builder->sampled.count = 0;
}

/* The tally of the event that this one lies within, or NULL. */
static tally *owner_of(tree_builder *builder, const oc_event *event) {
  for (; builder->open.count; builder->open.count--) {
    const open_event *outer = &builder->open.items[builder->open.count - 1];
    if (is_within(event, outer->event)) return outer->tally;
  }
  return NULL;
}

static void add_event(tree_builder *builder, const oc_event *event) {
  oc_arena *arena = builder->sampling->arena;
  tally *owner = owner_of(builder, event);
  if (!owner) {
    end_sample(builder);
    builder->warm_up = event->warm_up;
  }
  tally *it = tally_for(builder, owner, event);
  *OC_PUSH(arena, builder->open) = (open_event){event, it};
  if (!it->count) *OC_PUSH(arena, builder->sampled) = it;
  if (it->shapes != event->shapes) it->shapes = NULL;
  if (event->position > it->last_position) it->last_position = event->position;
  it->count++;
  it->time = oc_add(arena->guard, it->time, event->duration_ns, "the time");
  if (!owner) return;
  owner->body_time = oc_add(arena->guard, owner->body_time, event->duration_ns, "the time");
  if (it->count > owner->most_body_events) owner->most_body_events = it->count;
}

static int by_index(const void *left, const void *right) {
  const oc_profiled_node *a = *(oc_profiled_node *const *)left;
  const oc_profiled_node *b = *(oc_profiled_node *const *)right;
  if (a->index != b->index) return compare(a->index, b->index);
  return strcmp(a->name, b->name);
}

static void sort_graph(oc_profiled_graph *graph) {
  if (graph->count) qsort((void *)graph->items, graph->count, sizeof(oc_profiled_node *), by_index);
}

static void finish_runs(tally *it) {
  oc_profiled_runs *runs = it->runs;
  if (it->shapes) {
    runs->inputs = it->shapes->inputs;
    runs->outputs = it->shapes->outputs;
  }
  runs->time_ns = oc_median(&it->times);
  runs->own_time_ns = oc_median(&it->own_times);
  runs->trips = oc_median(&it->trips);
  sort_graph(&runs->body);
  runs->earlier = it->node->latest;
  it->node->latest = runs;
}

static int by_last_position(const void *left, const void *right) {
  const tally *a = *(tally *const *)left;
  const tally *b = *(tally *const *)right;
  return compare((int64_t)a->last_position, (int64_t)b->last_position);
}

static void finish_tree(const tree_builder *builder) {
  size_t count = builder->tallies.entries.count;
  tally **tallies = OC_NEW(builder->sampling->arena, tally *, count);
  for (size_t i = 0; i < count; i++) tallies[i] = builder->tallies.entries.items[i]->pointer;
  qsort((void *)tallies, count, sizeof(tally *), by_last_position);
  for (size_t i = 0; i < count; i++) finish_runs(tallies[i]);
  sort_graph(&builder->sampling->profile);
}

void oc_sample_profile(oc_sampling *sampling) {
  oc_events events = oc_read_events(sampling);
  if (!events.count) return;
  qsort(events.items, events.count, sizeof(oc_event), by_thread_and_start);
  tree_builder builder = {.sampling = sampling,
                          .nodes = {.arena = sampling->arena},
                          .tallies = {.arena = sampling->arena}};
  for (size_t i = 0; i < events.count; i++) add_event(&builder, &events.items[i]);
  end_sample(&builder);
  finish_tree(&builder);
}
