#include "read/measurements/samples.h"

#include <stdlib.h>
#include <string.h>

static oc_samples *add_sample(oc_map *map, const void *key, size_t size, int64_t cost) {
  oc_entry *entry = oc_map_put(map, key, size, NULL);
  if (!entry->pointer) entry->pointer = OC_NEW(map->arena, oc_samples, 1);
  oc_samples *samples = entry->pointer;
  *OC_PUSH(map->arena, samples->values) = cost;
  return samples;
}

oc_samples *oc_sample_by_name(oc_sampling *sampling, const char *name, int64_t cost) {
  return add_sample(&sampling->samples.by_name, name, strlen(name), cost);
}

oc_samples *oc_sample_by_key(oc_sampling *sampling, int64_t key, int64_t cost) {
  return add_sample(&sampling->samples.by_key, &key, sizeof key, cost);
}

oc_samples *oc_sample_by_position(oc_sampling *sampling, int64_t position, int64_t cost) {
  return add_sample(&sampling->samples.by_position, &position, sizeof position, cost);
}

static int ascending(const void *a, const void *b) {
  int64_t left = *(const int64_t *)a;
  int64_t right = *(const int64_t *)b;
  return (left > right) - (left < right);
}

int64_t oc_median(oc_samples *samples) {
  int64_t *values = samples->values.items;
  size_t count = samples->values.count;
  if (samples->superseded < count) {
    values += samples->superseded;
    count -= samples->superseded;
  }
  qsort(values, count, sizeof *values, ascending);
  int64_t low = values[(count - 1) / 2];
  int64_t high = values[count / 2];
  return low + (high - low) / 2;
}

static void add_medians(oc_map *into, const oc_map *from) {
  for (size_t i = 0; i < from->entries.count; i++) {
    const oc_entry *entry = from->entries.items[i];
    oc_map_put(into, entry->key, entry->size, NULL)->number = oc_median(entry->pointer);
  }
}

oc_measured_source oc_sampled_source(const oc_sampling *sampling) {
  oc_costs costs = oc_no_costs(sampling->kept);
  add_medians(&costs.by_name, &sampling->samples.by_name);
  add_medians(&costs.by_key, &sampling->samples.by_key);
  add_medians(&costs.by_position, &sampling->samples.by_position);
  return (oc_measured_source){costs, sampling->profile, sampling->kept};
}
