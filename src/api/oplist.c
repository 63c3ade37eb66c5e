/* A report as the bytes of TensorFlow's OpPerformanceList. */
#include "write/oplist.h"

#include <string.h>

#include "api/report.h"
#include "script/graph_table.h"

typedef struct node_range {
  size_t first, count;
} node_range;

/* The attribute defaults that shape rules declare. A list's ops are taken as they are, so it must
 * spell them out. */
typedef struct default_attrs {
  const oc_context *context;
  oc_program *holder; /* interns them */
  oc_map by_type;
} default_attrs;

static const oc_attr *defaults_for(default_attrs *defaults, const oc_op_type *type) {
  const oc_context *context = defaults->context;
  if (context->records) return NULL;
  bool is_new = false;
  oc_entry *entry = oc_map_put(&defaults->by_type, &type->id, sizeof type->id, &is_new);
  if (!is_new) return entry->constant;

  oc_script *script = context->script;
  oc_push_kept(script, OC_KEPT_DEFAULTS);
  if (lua_rawgeti(script->L, -1, context->op_rules[type->id].index) == LUA_TTABLE)
    entry->constant = oc_attrs_in_field(script, defaults->holder, "__index");
  lua_pop(script->L, 2);
  return entry->constant;
}

static void make_oplist(oc_query *query) {
  const node_range *range = query->argument;
  const opcost_report *report = query->report;
  const oc_estimate *estimate = &report->estimate;
  oc_arena *scratch = &query->engine->script->scratch;
  if (oc_engine_settings(query->engine)->rules_revision != report->analysis->rules_revision)
    oc_fail(scratch->guard, OPCOST_ERROR_ARGUMENT,
            "the rules have changed since this report: estimate again");

  default_attrs defaults = {
      &report->analysis->context, oc_program_new(scratch, "defaults"), {.arena = scratch}};
  oc_arena *entry_arena = oc_arena_child(scratch);
  OC_LIST(char) list = {0};
  OC_RESERVE(query->arena, list, 1); /* so that an empty list is not NULL */
  size_t count = oc_nodes_from(report, range->first, range->count);
  for (size_t i = 0; i < count; i++) {
    uint32_t step = oc_step_of_node(report, range->first + i);
    const oc_attr *attrs = defaults_for(&defaults, estimate->plan->steps.items[step].node->type);
    size_t size = 0;
    const char *entry = oc_write_oplist(&size, entry_arena, estimate, step, attrs);
    OC_RESERVE(query->arena, list, list.count + size);
    memcpy(list.items + list.count, entry, size);
    list.count += size;
    oc_arena_reset(entry_arena);
  }
  query->result = list.items;
  query->count = list.count;
}

opcost_status opcost_report_oplist(const void **out, size_t *size, opcost_report *report,
                                   size_t first, size_t count) {
  oc_query query = oc_report_query(report, 0);
  query.argument = &(node_range){first, count};
  opcost_status status = oc_query_report(&query, OC_LENT_OPLIST, make_oplist);
  *out = query.result;
  *size = query.count;
  return status;
}
