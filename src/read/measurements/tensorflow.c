#include "read/measurements/tensorflow.h"

#include "read/protobuf/unpack.h"
#include "read/tensorflow/reader.h"
#include "tensorflow.pb-c.h"

#include <math.h>

/* Negative if it is no time, which Grappler gives for some shapes. */
static int64_t cost_of(const OcTf__OpPerformance *entry) {
  if (entry->compute_cost || !entry->execution_time_normal) return entry->compute_cost;
  double mean = entry->execution_time_normal->mu;
  return oc_is_time(mean) ? llround(mean) : -1;
}

/* An entry with no node is known by its position. False if the entry states no cost. */
static bool sample_entry(oc_sampling *sampling, const OcTf__OpPerformance *entry,
                         int64_t position) {
  int64_t cost = cost_of(entry);
  if (cost < 0) return false;
  const char *name = oc_or_empty(entry->node);
  if (*name)
    oc_sample_by_name(sampling, name, cost);
  else
    oc_sample_by_position(sampling, position, cost);
  return cost > 0 || entry->has_compute_cost;
}

void oc_sample_op_list(oc_sampling *sampling) {
  oc_decoder decoder = oc_decoder_new(sampling->arena, &sampling->file, &oc_tf_schema);
  oc_arena *arena = oc_message_arena(sampling->arena);
  oc_parts entries = OC_PARTS(OcTf__OpPerformanceList, op_performance);
  oc_unpack(&decoder, arena, &oc_tf__op_performance_list__descriptor, sampling->file.bytes,
            OC_ASIDE(&entries));
  bool has_costs = false;
  oc_bytes_view message;
  for (int64_t position = 0; oc_next_part(&message, &entries); position++) {
    oc_arena_reset(arena);
    oc_parts unread_op = OC_PARTS(OcTf__OpPerformance, op);
    const OcTf__OpPerformance *entry = oc_unpack(
        &decoder, arena, &oc_tf__op_performance__descriptor, message, OC_ASIDE(&unread_op));
    if (sample_entry(sampling, entry, position)) has_costs = true;
  }
  if (!has_costs)
    oc_fail(arena->guard, OPCOST_ERROR_INPUT, "no entry of the list has a compute_cost");
}

/* As in any protobuf map, a later entry replaces an earlier one. */
void oc_sample_cost_map(oc_sampling *sampling) {
  oc_decoder decoder = oc_decoder_new(sampling->arena, &sampling->file, &oc_tf_schema);
  oc_arena *arena = oc_message_arena(sampling->arena);
  const OcTf__OpCostMapProto *map =
      oc_unpack(&decoder, arena, &oc_tf__op_cost_map_proto__descriptor, sampling->file.bytes, NULL);
  for (size_t i = 0; i < map->n_op_cost_map; i++) {
    const OcTf__OpCostMapProto__Entry *entry = map->op_cost_map[i];
    if (entry->value > INT64_MAX)
      oc_fail(decoder.guard, OPCOST_ERROR_LIMIT, "the cost of key %lld overflows 63 bits",
              (long long)entry->key);
    oc_samples *samples = oc_sample_by_key(sampling, entry->key, (int64_t)entry->value);
    samples->superseded = samples->values.count - 1;
  }
}
