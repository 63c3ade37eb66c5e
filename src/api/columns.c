/* Many nodes of a report at once: one field as an array, and sums by group. */
#include <string.h>

#include "api/fields.h"
#include "api/nodes.h"
#include "api/report.h"
#include "base/checked.h"
#include "estimate/kernels.h"

/* Names and bounds have to be worked out, so only those fields pay for that. */
static bool is_derived(const opcost_field *field) {
  return field->offset == offsetof(opcost_node, name) ||
         field->offset == offsetof(opcost_node, fused_into) ||
         field->offset == offsetof(opcost_node, bound);
}

/* The derived fields are there only if they have an arena. */
static void view(opcost_node *out, oc_arena *derived, const oc_estimate *estimate, uint32_t step) {
  if (derived)
    oc_view_step(out, derived, estimate, step);
  else
    oc_view_figures(out, estimate, step);
}

/* ---- Columns ---- */

typedef struct column_request {
  const char *field;
  size_t first, count;
} column_request;

static void make_column(oc_query *query) {
  const column_request *request = query->argument;
  const opcost_report *report = query->report;
  const opcost_field *field = oc_node_field(query->arena->guard, request->field);
  size_t count = oc_nodes_from(report, request->first, request->count);
  size_t size = oc_field_size(field);
  oc_arena *derived = is_derived(field) ? query->arena : NULL;
  char *values = oc_alloc(query->arena, count, size);
  for (size_t i = 0; i < count; i++) {
    opcost_node node;
    uint32_t step = oc_step_of_node(report, request->first + i);
    if (field->kind == OPCOST_FIELD_INTEGER)
      oc_view_numbers(&node, &report->estimate.lines[step]);
    else
      view(&node, derived, &report->estimate, step);
    memcpy(values + i * size, oc_field_value(field, &node), size);
  }
  opcost_column column = {field, values, count};
  query->result = oc_copy(query->arena, &column, 1, sizeof column);
}

opcost_status opcost_report_column(const opcost_column **out, opcost_report *report,
                                   const char *field, size_t first, size_t count) {
  oc_query query = oc_report_query(report, 0);
  query.argument = &(column_request){field, first, count};
  opcost_status status = oc_query_report(&query, OC_LENT_COLUMN, make_column);
  *out = query.result;
  return status;
}

/* ---- Groups ---- */

typedef struct tally {
  opcost_group group;
  int64_t time_by_bound[OC_BOUND_COUNT];
} tally;

/* The field that holds the keys, or NULL if the grouping lists them. */
static const opcost_field *check_grouping(oc_guard *guard, const opcost_grouping *grouping) {
  size_t first_size = offsetof(opcost_grouping, node_count) + sizeof grouping->node_count;
  if (!grouping || grouping->size < first_size)
    oc_fail(guard, OPCOST_ERROR_ARGUMENT, "a grouping's size must be set to its sizeof");
  if (!grouping->field == !grouping->keys)
    oc_fail(guard, OPCOST_ERROR_ARGUMENT, "a grouping needs either a field or keys");
  if (grouping->keys) return NULL;
  const opcost_field *field = oc_node_field(guard, grouping->field);
  if (field->kind != OPCOST_FIELD_TEXT)
    oc_fail(guard, OPCOST_ERROR_ARGUMENT, "a field that is text expected, got '%s'", field->name);
  return field;
}

static tally *tally_for(oc_map *tallies, const char *key) {
  if (!key) key = "";
  oc_entry *entry = oc_map_put(tallies, key, strlen(key), NULL);
  if (!entry->pointer) {
    tally *first = OC_NEW(tallies->arena, tally, 1);
    first->group.name = entry->key;
    entry->pointer = first;
  }
  return entry->pointer;
}

static void add_node(oc_guard *guard, tally *sums, const opcost_node *node, oc_bound bound) {
  opcost_group *group = &sums->group;
  int64_t runs = node->runs;
  group->nodes++;
  group->inaccurate |= node->inaccurate;
  oc_accumulate(guard, &group->time_ns, node->time_ns, runs, "the total time");
  oc_accumulate(guard, &group->compute_ns, node->compute_ns, runs, "the total time");
  oc_accumulate(guard, &group->memory_ns, node->memory_ns, runs, "the total time");
  oc_accumulate(guard, &group->intermediate_ns, node->intermediate_ns, runs, "the total time");
  oc_accumulate(guard, &group->cost, node->cost, runs, "the total cost");
  oc_accumulate(guard, &group->macs, node->macs, runs, "the total of MACs");
  oc_accumulate(guard, &group->ops, node->ops, runs, "the total of FLOPs");
  oc_accumulate(guard, &group->read_bytes, node->read_bytes, runs, "the total of bytes read");
  oc_accumulate(guard, &group->written_bytes, node->written_bytes, runs,
                "the total of bytes written");
  oc_accumulate(guard, &group->output_bytes, node->output_bytes, runs, "the size of the outputs");
  group->params = oc_add(guard, group->params, node->params, "the count of parameters");
  group->param_bytes =
      oc_add(guard, group->param_bytes, node->param_bytes, "the size of the parameters");
  oc_accumulate(guard, &sums->time_by_bound[bound], node->time_ns, runs, "the total time");
}

static const opcost_group *finish_group(oc_arena *arena, tally *sums) {
  opcost_bound_time *bounds = OC_NEW(arena, opcost_bound_time, OC_BOUND_COUNT);
  size_t count = 0;
  for (oc_bound bound = 0; bound < OC_BOUND_COUNT; bound++) {
    int64_t time_ns = sums->time_by_bound[bound];
    if (time_ns) bounds[count++] = (opcost_bound_time){oc_bound_name(bound), time_ns};
  }
  sums->group.bounds = bounds;
  sums->group.bound_count = count;
  return &sums->group;
}

static void add_up(oc_map *tallies, const oc_query *query) {
  const opcost_grouping *grouping = query->argument;
  const oc_estimate *estimate = &query->report->estimate;
  oc_guard *guard = query->arena->guard;
  const opcost_field *field = check_grouping(guard, grouping);
  oc_arena *derived = NULL;
  if (field && is_derived(field)) derived = oc_arena_child(&query->engine->script->scratch);
  size_t count = grouping->nodes ? grouping->node_count : oc_node_count(query->report);
  for (size_t i = 0; i < count; i++) {
    size_t index = grouping->nodes ? grouping->nodes[i] : i;
    uint32_t step = oc_step_of_node(query->report, index);
    opcost_node node;
    view(&node, derived, estimate, step);
    const char *key =
        field ? *(const char *const *)oc_field_value(field, &node) : grouping->keys[index];
    add_node(guard, tally_for(tallies, key), &node, oc_bound_of(estimate, step));
    if (derived) oc_arena_reset(derived);
  }
}

static void make_groups(oc_query *query) {
  oc_map tallies = {.arena = query->arena};
  add_up(&tallies, query);
  size_t count = tallies.entries.count;
  const opcost_group **groups = OC_NEW(query->arena, const opcost_group *, count);
  for (size_t i = 0; i < count; i++)
    groups[i] = finish_group(query->arena, tallies.entries.items[i]->pointer);
  query->result = (const void *)groups;
  query->count = count;
}

opcost_status opcost_report_groups(const opcost_group *const **out, size_t *count,
                                   opcost_report *report, const opcost_grouping *grouping) {
  oc_query query = oc_report_query(report, 0);
  query.argument = grouping;
  opcost_status status = oc_query_report(&query, OC_LENT_GROUPS, make_groups);
  *out = (const opcost_group *const *)query.result;
  *count = query.count;
  return status;
}
