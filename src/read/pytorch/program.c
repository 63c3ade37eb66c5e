/* The main graph, whose signature says what its inputs and outputs are. */
#include "read/pytorch/program.h"

#include <inttypes.h>
#include <string.h>

#include "read/common/graphs.h"
#include "read/pytorch/archive.h"
#include "read/pytorch/graph.h"
#include "read/pytorch/ties.h"
#include "read/pytorch/values.h"

/* Of torch 2.6 to 2.13. It changes only when older readers would go wrong. */
enum { SCHEMA_MAJOR_VERSION = 8 };

static void check_version(oc_guard *guard, const oc_json *json) {
  const oc_json *version = oc_json_get(guard, json, "schema_version", OC_JSON_OBJECT);
  int64_t major = oc_json_get(guard, version, "major", OC_JSON_INTEGER)->integer;
  if (major == SCHEMA_MAJOR_VERSION) return;
  bool is_older = major < SCHEMA_MAJOR_VERSION;
  oc_fail(guard, OPCOST_ERROR_INPUT, "its schema has version %" PRId64 ", and opcost reads %d; %s",
          major, SCHEMA_MAJOR_VERSION,
          is_older ? "export it again with torch 2.6 or later" : "it needs a newer opcost");
}

/* It gets the name that the module has for it, as in "encoder.norm.weight". */
static void add_weight(oc_pt2_graph *in, const oc_json *spec, const char *name) {
  oc_program *program = in->reader->program;
  const char *key = oc_format(in->reader->scratch, "%s_name", spec->key);
  const char *path = oc_json_get(in->reader->guard, spec, key, OC_JSON_STRING)->string;
  uint32_t index = oc_pt2_add_source(in, OC_WEIGHT, name);
  oc_node *node = &in->graph->nodes.items[index];
  const char *last_dot = strrchr(path, '.');
  node->name = oc_keep_name(program, path);
  if (last_dot) node->scope = oc_intern(&program->pool, path, (size_t)(last_dot - path));
  node->is_buffer = strcmp(spec->key, "parameter") != 0;
  const oc_json *record = oc_pt2_value_named(in, name)->record;
  const oc_json *trained = oc_json_find(record, "requires_grad", OC_JSON_BOOLEAN);
  node->no_gradient = !node->is_buffer && trained && !trained->integer;
}

static void add_user_input(oc_pt2_graph *in, const char *name) {
  oc_program *program = in->reader->program;
  uint32_t node = oc_pt2_add_source(in, OC_INPUT, name);
  if (oc_pt2_value_named(in, name)->scalar_type != OC_UNKNOWN) return;
  *OC_PUSH(&program->arena, in->graph->inputs) = node;
  oc_add_feed(program, in->graph->nodes.items[node].name, node);
}

/* An argument that is no tensor, such as a flag or a script object, has no name here. */
static const char *name_in_spec(const oc_json *spec) {
  const oc_json *argument = oc_json_find(spec, "arg", OC_JSON_OBJECT);
  return argument ? oc_pt2_name_in(argument) : NULL;
}

static void read_inputs(oc_pt2_graph *in, const oc_json *signature) {
  oc_guard *guard = in->reader->guard;
  const oc_json *specs = oc_json_get(guard, signature, "input_specs", OC_JSON_ARRAY);
  for (uint32_t i = 0; i < specs->count; i++) {
    const oc_json *spec = oc_json_variant(guard, &specs->items[i]);
    const char *name = name_in_spec(spec);
    if (!name) continue;
    if (strcmp(spec->key, "user_input") == 0)
      add_user_input(in, name);
    else if (strcmp(spec->key, "token") == 0) /* it orders ops that have effects */
      oc_pt2_add_source(in, OC_INPUT, name);
    else
      add_weight(in, spec, name);
  }
}

static void read_outputs(oc_pt2_graph *in, const oc_json *signature) {
  oc_guard *guard = in->reader->guard;
  const oc_json *specs = oc_json_get(guard, signature, "output_specs", OC_JSON_ARRAY);
  for (uint32_t i = 0; i < specs->count; i++) {
    const oc_json *spec = oc_json_variant(guard, &specs->items[i]);
    const char *name = name_in_spec(spec);
    bool is_effect = strstr(spec->key, "mutation") || strcmp(spec->key, "token") == 0;
    if (!name || is_effect || oc_pt2_value_named(in, name)->scalar_type != OC_UNKNOWN) continue;
    oc_pt2_add_result(in, name);
  }
}

static void list_integers(const oc_pt2_graph *in) {
  for (size_t i = 0; i < in->values.entries.count; i++) {
    const oc_entry *entry = in->values.entries.items[i];
    const oc_pt2_value *value = entry->pointer;
    if (value->scalar_type != OC_INT64 || value->edge.node == OC_NONE) continue;
    const oc_json *expression = oc_json_find(value->record, "as_expr", OC_JSON_OBJECT);
    if (!expression) continue;
    const char *formula = oc_pt2_formula(in->reader, expression);
    oc_map_put(&in->reader->trace->integers, entry->key, entry->size, NULL)->constant = formula;
  }
}

static void read_ranges(oc_trace *trace, const oc_json *json) {
  const oc_json *ranges = oc_json_find(json, "range_constraints", OC_JSON_OBJECT);
  for (uint32_t i = 0; ranges && i < ranges->count; i++) {
    const oc_json *range = &ranges->items[i];
    oc_entry *symbol = oc_map_find(&trace->symbols, range->key, strlen(range->key));
    if (!symbol) continue;
    const oc_json *smallest = oc_json_find(range, "min_val", OC_JSON_INTEGER);
    const oc_json *largest = oc_json_find(range, "max_val", OC_JSON_INTEGER);
    if (largest) symbol->number = largest->integer;
    if (smallest)
      oc_map_put(&trace->minimums, symbol->key, symbol->size, NULL)->number = smallest->integer;
  }
}

static oc_pt2_reader new_reader(const oc_reading *reading) {
  oc_program *program = reading->program;
  oc_trace *trace = OC_NEW(&program->arena, oc_trace, 1);
  trace->symbols.arena = trace->formulas.arena = trace->integers.arena = &program->arena;
  trace->minimums.arena = &program->arena;
  program->trace = trace;
  program->typed = true;
  return (oc_pt2_reader){.program = program,
                         .trace = trace,
                         .scratch = reading->scratch,
                         .guard = reading->scratch->guard,
                         .formulas = {.arena = reading->scratch}};
}

void oc_read_pt2(oc_reading *reading) {
  oc_pt2_reader reader = new_reader(reading);
  oc_guard *guard = reader.guard;
  if (reading->options->tag_count) oc_fail(guard, OPCOST_ERROR_INPUT, "a .pt2 file has no tags");
  oc_pt2_archive *archive =
      oc_pt2_open(reader.scratch, &reading->file, reading->options->signature);
  const oc_json *json = oc_pt2_program_json(archive);
  check_version(guard, json);
  const oc_json *module = oc_json_get(guard, json, "graph_module", OC_JSON_OBJECT);
  const oc_json *graph = oc_json_get(guard, module, "graph", OC_JSON_OBJECT);
  const oc_json *signature = oc_json_get(guard, module, "signature", OC_JSON_OBJECT);

  oc_pt2_graph in = oc_pt2_start_graph(&reader, "main", graph, 0);
  reader.program->main = in.graph;
  read_inputs(&in, signature);
  oc_pt2_read_nodes(&in, graph);
  read_outputs(&in, signature);
  oc_pt2_keep_unread_nodes(&in);
  oc_pt2_count_ties_once(&reader, archive);
  list_integers(&in);
  read_ranges(reader.trace, json);
}
