#include "read/records/records.h"

#include "read/common/attrs.h"
#include "read/common/graphs.h"
#include "read/common/json_stream.h"
#include "read/common/node_count.h"
#include "read/records/values.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

/* NULL if it is missing or null. Messages name the key from here on. */
static const json_t *member(oc_record *record, const json_t *object, const char *key) {
  const json_t *value = json_object_get(object, key);
  record->part = key;
  return oc_json_given(value) ? value : NULL;
}

/* True if the member is `other`, false if it is `usual` or missing. */
static bool chooses(oc_record *record, const json_t *object, const char *key, const char *usual,
                    const char *other) {
  const json_t *value = member(record, object, key);
  const char *text = value ? json_string_value(value) : usual;
  if (!text || (strcasecmp(text, usual) != 0 && strcasecmp(text, other) != 0))
    oc_record_fail(record, oc_format(record->arena, "\"%s\" or \"%s\"", usual, other), value);
  return strcasecmp(text, other) == 0;
}

static int read_opset(oc_record *record, const json_t *object, int usual) {
  const json_t *opset = member(record, object, "opset");
  if (!opset) return usual;
  int64_t version = 0;
  if (!oc_json_whole(&version, opset) || version < 0 || version > INT_MAX)
    oc_record_fail(record, "a version number", opset);
  return (int)version;
}

/* As in `"onnx", "tensorflow" or "mlir"`. */
static const char *dialect_choices(oc_arena *arena) {
  const char *choices = oc_format(arena, "\"%s\"", oc_dialect_name(0));
  for (opcost_dialect dialect = 1; oc_is_dialect(dialect); dialect++) {
    const char *separator = oc_is_dialect(dialect + 1) ? ", " : " or ";
    choices = oc_format(arena, "%s%s\"%s\"", choices, separator, oc_dialect_name(dialect));
  }
  return choices;
}

static opcost_dialect read_dialect(oc_record *record, const json_t *object) {
  opcost_dialect dialect = OPCOST_ONNX;
  const json_t *value = member(record, object, "dialect");
  if (!value) return dialect;
  const char *name = json_string_value(value);
  if (!name || !oc_dialect_parse(&dialect, name))
    oc_record_fail(record, dialect_choices(record->arena), value);
  return dialect;
}

/* Other JSON that opcost writes or takes, known by a key. */
static void refuse_other_json(const oc_record *record, const json_t *object) {
  static const char *const others[][2] = {
      {"totals", "a saved report, which only `opcost diff` reads"},
      {"ph", "a profile; name its model, and give this with --measured"},
  };
  for (size_t i = 0; i < OC_COUNT(others); i++)
    if (json_object_get(object, others[i][0]))
      oc_fail(record->arena->guard, OPCOST_ERROR_INPUT, "%s", others[i][1]);
}

static const oc_op_type *read_type(oc_program *program, oc_record *record, const json_t *object) {
  const json_t *op = member(record, object, "op");
  if (!op) refuse_other_json(record, object);
  if (!json_string_length(op)) oc_record_fail(record, "the name of an op", op);
  const json_t *given_domain = member(record, object, "domain");
  if (given_domain && !json_is_string(given_domain))
    oc_record_fail(record, "a string", given_domain);
  const char *name = json_string_value(op);
  const char *colon = strrchr(name, ':');
  const char *domain = given_domain ? json_string_value(given_domain) : "";
  if (colon) {
    domain = oc_copy_text(record->arena, name, (size_t)(colon - name));
    name = colon + 1;
  }
  opcost_dialect dialect = read_dialect(record, object);
  domain = oc_dialect_domain(dialect, domain);
  int opset = oc_default_opset(dialect, domain);
  if (opset) opset = read_opset(record, object, opset);
  return oc_op_type_intern(program, dialect, domain, name, opset);
}

static const char *read_name(oc_record *record, const json_t *object, const oc_op_type *type) {
  const json_t *name = member(record, object, "name");
  if (!name) name = member(record, object, "id");
  if (json_is_string(name)) return json_string_value(name);
  int64_t number = 0;
  if (oc_json_whole(&number, name)) return oc_format(record->arena, "%" PRId64, number);
  return oc_format(record->arena, "%s_%zu", type->name, record->line);
}

static const oc_attr *read_attrs(oc_record *record, const json_t *object) {
  oc_fields fields = {0};
  const json_t *attrs = member(record, object, "attrs");
  /* Lua's JSON writers cannot tell an empty table from an empty list. */
  bool is_empty_list = json_is_array(attrs) && json_array_size(attrs) == 0;
  if (attrs && !is_empty_list) oc_record_fields(&fields, record, attrs);
  oc_add_field(record->pool, record->arena, &fields, "record.layout",
               oc_record_attr(record, member(record, object, "layout")));
  oc_add_field(record->pool, record->arena, &fields, "record.tf32",
               oc_record_attr(record, member(record, object, "tf32")));
  return oc_table_or_null(record->pool, &fields);
}

static const oc_node_extra *read_extra(oc_program *program, oc_record *record,
                                       const json_t *object) {
  oc_node_extra extra = {.warm = chooses(record, object, "cache", "cold", "warm")};
  const json_t *overlap = member(record, object, "overlap");
  if (overlap && !json_is_boolean(overlap)) oc_record_fail(record, "true or false", overlap);
  if (overlap) extra.overlap = json_is_true(overlap) ? 1 : -1;
  const json_t *device = member(record, object, "device");
  if (device) extra.device = oc_record_attr(record, device);
  if (device && extra.device->kind != OC_ATTR_TABLE)
    oc_record_fail(record, "a device table", device);
  if (!extra.warm && !overlap && !device) return NULL;
  return oc_copy(&program->arena, &extra, 1, sizeof extra);
}

static void add_record(oc_program *program, oc_record *record, const json_t *object) {
  oc_node node = {.type = read_type(program, record, object)};
  const char *name = read_name(record, object, node.type);
  node.name = oc_keep_name(program, name);
  node.attrs = read_attrs(record, object);
  node.extra = read_extra(program, record, object);
  size_t input_count = 0;
  size_t output_count = 0;
  const oc_tensor **inputs =
      oc_record_tensors(&input_count, record, member(record, object, "inputs"));
  const oc_tensor **outputs =
      oc_record_tensors(&output_count, record, member(record, object, "outputs"));
  oc_graph_add_record(program, node, inputs, input_count, outputs, output_count);
}

void oc_read_records(oc_reading *reading) {
  oc_program *program = reading->program;
  oc_json_stream stream = oc_json_open(reading->scratch, reading->file.bytes);
  oc_arena *arena = oc_arena_child(reading->scratch);
  program->records = true;
  program->main = oc_graph_new(program, "main");
  oc_check_node_objects(arena->guard, reading->file.bytes);
  for (const json_t *object; (object = oc_json_next(&stream));) {
    oc_arena_reset(arena);
    oc_record record = {.pool = &program->pool, .arena = arena, .line = stream.line};
    add_record(program, &record, object);
  }
}
