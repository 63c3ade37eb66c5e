#include "read/measurements/profile.h"

#include "read/common/json.h"

#include <math.h>
#include <string.h>

enum { NS_PER_US = 1000 };

/* A node's event is named after the node, with this added. */
static const char kernel_suffix[] = "_kernel_time";

/* The length of the node's name in an event's, or 0 if the event is not a node's. */
static size_t node_name_length(const char *event_name) {
  size_t length = strlen(event_name);
  if (length <= strlen(kernel_suffix)) return 0;
  length -= strlen(kernel_suffix);
  return strcmp(event_name + length, kernel_suffix) == 0 ? length : 0;
}

static int64_t duration_ns(const oc_json_stream *stream, const json_t *event) {
  const json_t *microseconds = json_object_get(event, "dur");
  double nanoseconds = json_number_value(microseconds) * NS_PER_US;
  if (!json_is_number(microseconds) || !oc_is_time(nanoseconds))
    oc_fail(stream->guard, OPCOST_ERROR_INPUT, "line %zu: 'dur' is not a time", stream->line);
  return llround(nanoseconds);
}

/* A run's node events come before its "model_run" event. The first run is a warm-up. */
void oc_sample_profile(oc_sampling *sampling) {
  oc_json_stream stream = oc_json_open(sampling->arena, sampling->file.bytes);
  bool first_run = true;
  for (const json_t *event; (event = oc_json_next(&stream));) {
    const char *name = oc_or_empty(json_string_value(json_object_get(event, "name")));
    if (strcmp(name, "model_run") == 0) first_run = false;
    size_t length = node_name_length(name);
    if (!length) continue;
    oc_samples *samples = oc_sample_by_name(sampling, name, length, duration_ns(&stream, event));
    if (first_run) samples->superseded++;
  }
}
