#include "read/measurements/events.h"

#include "read/common/json_stream.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NS_PER_US = 1000, DECIMAL = 10 };

/* A node's event is named after the node, with this added. */
static const char kernel_suffix[] = "_kernel_time";

typedef struct event_reader {
  oc_arena *kept;
  oc_arena *scratch; /* for one event */
  oc_json_stream stream;
  oc_map nodes, shapes; /* what events share */
} event_reader;

typedef OC_LIST(int64_t) integers;

static const char *text_at(const json_t *object, const char *key) {
  return oc_or_empty(json_string_value(json_object_get(object, key)));
}

/* A tool that saves the profile again may write 8 as 8.0. What is no count is 0. */
static int64_t count_of(const json_t *value) {
  double number = json_number_value(value);
  return number >= 0 && number < 0x1p63 ? llround(number) : 0;
}

/* The length of the node's name in an event's, or 0 if the event is not a node's. */
static size_t node_name_length(const char *event_name) {
  size_t length = strlen(event_name);
  if (length <= strlen(kernel_suffix)) return 0;
  length -= strlen(kernel_suffix);
  return strcmp(event_name + length, kernel_suffix) == 0 ? length : 0;
}

static int64_t nanoseconds_at(const oc_json_stream *stream, const json_t *event, const char *key) {
  const json_t *microseconds = json_object_get(event, key);
  double nanoseconds = json_number_value(microseconds) * NS_PER_US;
  if (!json_is_number(microseconds) || !oc_is_time(nanoseconds))
    oc_fail(stream->guard, OPCOST_ERROR_INPUT, "line %zu: '%s' is not a time", stream->line, key);
  return llround(nanoseconds);
}

static const oc_event_node *node_of(event_reader *reader, const char *name, const json_t *args) {
  const char *op = text_at(args, "op_name");
  int64_t index = strtoll(text_at(args, "node_index"), NULL, DECIMAL);
  const char *key = oc_format(reader->scratch, "%" PRId64 "\n%s\n%s", index, op, name);
  oc_entry *entry = oc_map_put(&reader->nodes, key, strlen(key), NULL);
  if (entry->constant) return entry->constant;
  oc_event_node node = {.name = oc_copy_text(reader->kept, name, node_name_length(name)),
                        .op = oc_copy_text(reader->kept, op, strlen(op)),
                        .index = index};
  entry->constant = oc_copy(reader->kept, &node, 1, sizeof node);
  return entry->constant;
}

/* Adds a list such as [{"float": [2, 3]}] as its length, and each tensor's rank and dims. */
static void flatten_shapes(integers *flat, oc_arena *arena, const json_t *tensors) {
  *OC_PUSH(arena, *flat) = (int64_t)json_array_size(tensors);
  for (size_t i = 0; i < json_array_size(tensors); i++) {
    const json_t *dims = json_object_iter_value(json_object_iter(json_array_get(tensors, i)));
    *OC_PUSH(arena, *flat) = (int64_t)json_array_size(dims);
    for (size_t axis = 0; axis < json_array_size(dims); axis++)
      *OC_PUSH(arena, *flat) = count_of(json_array_get(dims, axis));
  }
}

/* Takes one list that flatten_shapes() added. The dims stay where they are. */
static oc_profiled_shapes take_shapes(oc_arena *arena, const int64_t **flat) {
  const int64_t *next = *flat;
  size_t count = (size_t)*next++;
  oc_profiled_shape *shapes = OC_NEW(arena, oc_profiled_shape, count);
  for (size_t i = 0; i < count; i++) {
    shapes[i].rank = (int)*next++;
    shapes[i].dims = next;
    next += shapes[i].rank;
  }
  *flat = next;
  return (oc_profiled_shapes){shapes, count};
}

static const oc_event_shapes *shapes_of(event_reader *reader, const json_t *args) {
  integers flat = {0};
  flatten_shapes(&flat, reader->scratch, json_object_get(args, "input_type_shape"));
  flatten_shapes(&flat, reader->scratch, json_object_get(args, "output_type_shape"));
  oc_entry *entry = oc_map_put(&reader->shapes, flat.items, flat.count * sizeof(int64_t), NULL);
  if (entry->constant) return entry->constant;
  const int64_t *next = oc_copy(reader->kept, flat.items, flat.count, sizeof(int64_t));
  oc_event_shapes *shapes = OC_NEW(reader->kept, oc_event_shapes, 1);
  shapes->inputs = take_shapes(reader->kept, &next);
  shapes->outputs = take_shapes(reader->kept, &next);
  entry->constant = shapes;
  return shapes;
}

static oc_event read_event(event_reader *reader, const json_t *object) {
  const json_t *args = json_object_get(object, "args");
  oc_arena_reset(reader->scratch);
  oc_event event = {.thread = count_of(json_object_get(object, "tid"))};
  event.node = node_of(reader, text_at(object, "name"), args);
  event.shapes = shapes_of(reader, args);
  event.duration_ns = nanoseconds_at(&reader->stream, object, "dur");
  if (json_object_get(object, "ts")) event.start_ns = nanoseconds_at(&reader->stream, object, "ts");
  return event;
}

/* A run's node events come before its "model_run" event. */
oc_events oc_read_events(const oc_sampling *sampling) {
  oc_arena *arena = sampling->arena;
  event_reader reader = {.kept = sampling->kept,
                         .scratch = oc_arena_child(arena),
                         .stream = oc_json_open(arena, sampling->file.bytes),
                         .nodes = {.arena = arena},
                         .shapes = {.arena = arena}};
  oc_events events = {0};
  bool first_run = true;
  for (const json_t *object; (object = oc_json_next(&reader.stream));) {
    const char *name = text_at(object, "name");
    if (strcmp(name, "model_run") == 0) first_run = false;
    if (!node_name_length(name)) continue;
    oc_event event = read_event(&reader, object);
    event.position = events.count;
    event.warm_up = first_run;
    *OC_PUSH(arena, events) = event;
  }
  return events;
}
