#include "read/pytorch/arguments.h"

#include <string.h>

#include "read/common/encoding.h"
#include "read/pytorch/values.h"

static const char *const memory_formats[] = {"unknown", "contiguous", "channels_last",
                                             "channels_last_3d", "preserve"};
static const char *const layouts[] = {"unknown",    "sparse_coo", "sparse_csr", "sparse_csc",
                                      "sparse_bsr", "sparse_bsc", "mkldnn",     "strided"};

static oc_pool *pool_of(const oc_pt2_arguments *out) { return &out->in->reader->program->pool; }
static oc_arena *scratch_of(const oc_pt2_arguments *out) { return out->in->reader->scratch; }
static oc_guard *guard_of(const oc_pt2_arguments *out) { return out->in->reader->guard; }

static bool has_tag(const oc_json *variant, const char *tag) {
  return strcmp(variant->key, tag) == 0;
}

static const oc_attr *list_attr(oc_pt2_arguments *out, const oc_attr_list *items) {
  return oc_array_or_list_attr(pool_of(out), scratch_of(out), items);
}

/* ---- Attributes. `tag` is the argument's, such as "as_floats". ---- */

static const oc_attr *read_attr(oc_pt2_arguments *out, const oc_json *json, const char *tag);

static const oc_attr *read_variant(oc_pt2_arguments *out, const oc_json *object) {
  const oc_json *variant = oc_json_variant(guard_of(out), object);
  return read_attr(out, variant, variant->key);
}

static const oc_attr *read_list(oc_pt2_arguments *out, const oc_json *list, const char *tag) {
  oc_attr_list items = {0};
  for (uint32_t i = 0; i < list->count; i++) {
    const oc_attr *item = read_attr(out, &list->items[i], tag);
    if (item) *OC_PUSH(scratch_of(out), items) = item;
  }
  return list_attr(out, &items);
}

static const oc_attr *read_enum(oc_pt2_arguments *out, int64_t number, const char *const *names,
                                size_t count) {
  return oc_attr_string(pool_of(out), names[(uint64_t)number < count ? number : 0]);
}

static const oc_attr *read_integer(oc_pt2_arguments *out, int64_t number, const char *tag) {
  if (strcmp(tag, "as_scalar_type") == 0) return oc_dtype_attr(pool_of(out), oc_pt2_dtype(number));
  if (strcmp(tag, "as_memory_format") == 0)
    return read_enum(out, number, memory_formats, OC_COUNT(memory_formats));
  if (strcmp(tag, "as_layout") == 0) return read_enum(out, number, layouts, OC_COUNT(layouts));
  return oc_integer_attr(pool_of(out), number);
}

/* A symbolic scalar, by its name. */
static const oc_attr *read_scalar(oc_pt2_arguments *out, const char *name) {
  const oc_pt2_value *value = oc_pt2_value_named(out->in, name);
  const oc_json *recorded = oc_json_variant(guard_of(out), value->record);
  if (recorded->kind == OC_JSON_BOOLEAN) return oc_boolean_attr(pool_of(out), recorded->integer);
  if (recorded->kind == OC_JSON_INTEGER) return oc_integer_attr(pool_of(out), recorded->integer);
  if (recorded->kind == OC_JSON_REAL) return oc_real_attr(pool_of(out), recorded->real);

  oc_pool *pool = pool_of(out);
  const oc_attr *formula = oc_attr_string(pool, oc_pt2_formula(out->in->reader, recorded));
  const oc_attr *dtype = oc_dtype_attr(pool, value->scalar_type);
  oc_fields fields = {0};
  oc_add_field(pool, scratch_of(out), &fields, OC_FORMULA_FIELD, formula);
  oc_add_field(pool, scratch_of(out), &fields, OC_FORMULA_DTYPE_FIELD, dtype);
  return oc_table_or_null(pool, &fields);
}

static const oc_attr *read_string(oc_pt2_arguments *out, const char *string, const char *tag) {
  if (strcmp(tag, "as_name") == 0) return read_scalar(out, string);
  double real = 0; /* such as "-Infinity" */
  if (strstr(tag, "float") && oc_parse_real(&real, guard_of(out), string))
    return oc_real_attr(pool_of(out), real);
  return oc_attr_string(pool_of(out), string);
}

static const oc_attr *read_dictionary(oc_pt2_arguments *out, const oc_json *object) {
  oc_fields fields = {0};
  for (uint32_t i = 0; i < object->count; i++) {
    const oc_json *member = &object->items[i];
    oc_add_field(pool_of(out), scratch_of(out), &fields, member->key, read_variant(out, member));
  }
  return oc_table_or_null(pool_of(out), &fields);
}

static const oc_attr *read_member(oc_pt2_arguments *out, const oc_json *object, const char *key) {
  const oc_json *member = oc_json_get(guard_of(out), object, key, OC_JSON_STRING);
  return oc_attr_string(pool_of(out), member->string);
}

static const oc_attr *read_object(oc_pt2_arguments *out, const oc_json *object, const char *tag) {
  if (strcmp(tag, "as_graph") == 0) {
    out->has_graph = true;
    return oc_graph_attr(pool_of(out), out->read_graph(out, object));
  }
  if (strcmp(tag, "as_device") == 0) return read_member(out, object, "type");
  if (strcmp(tag, "as_custom_obj") == 0) return read_member(out, object, "class_fqn");
  if (strcmp(tag, "as_complex") == 0) return read_list(out, object, "as_floats");
  if (strcmp(tag, "as_string_to_argument") == 0) return read_dictionary(out, object);
  if (object->count == 1) return read_variant(out, object);
  oc_fail(guard_of(out), OPCOST_ERROR_INPUT, "an argument of the unknown kind '%.100s'", tag);
}

/* NULL for None. */
static const oc_attr *read_attr(oc_pt2_arguments *out, const oc_json *json, const char *tag) {
  if (strcmp(tag, "as_none") == 0) return NULL;
  switch (json->kind) {
  case OC_JSON_BOOLEAN: return oc_boolean_attr(pool_of(out), json->integer);
  case OC_JSON_INTEGER: return read_integer(out, json->integer, tag);
  case OC_JSON_REAL: return oc_real_attr(pool_of(out), json->real);
  case OC_JSON_STRING: return read_string(out, json->string, tag);
  case OC_JSON_ARRAY: return read_list(out, json, tag);
  case OC_JSON_OBJECT: return read_object(out, json, tag);
  default: return NULL;
  }
}

/* ---- Inputs. Each function returns the position, or a list of them. ---- */

/* `name` is NULL for an absent one. A scalar among a graph's operands is absent too. */
static const oc_attr *add_input(oc_pt2_arguments *out, const char *name) {
  oc_edge edge = {OC_NONE, 0};
  const oc_pt2_value *value = name ? oc_pt2_value_named(out->in, name) : NULL;
  if (value && value->scalar_type == OC_UNKNOWN) {
    edge = value->edge;
    if (edge.node == OC_NONE)
      oc_fail(guard_of(out), OPCOST_ERROR_INPUT, "no earlier node makes its input '%.200s'", name);
  }
  *OC_PUSH(scratch_of(out), out->inputs) = edge;
  return oc_integer_attr(pool_of(out), (int64_t)out->inputs.count);
}

static const oc_attr *add_inputs(oc_pt2_arguments *out, const oc_json *json) {
  if (json->kind != OC_JSON_ARRAY) return add_input(out, oc_pt2_name_in(json));
  oc_attr_list positions = {0};
  for (uint32_t i = 0; i < json->count; i++) {
    const oc_attr *position = add_inputs(out, &json->items[i]);
    *OC_PUSH(scratch_of(out), positions) = position;
  }
  return list_attr(out, &positions);
}

static void read_argument(oc_pt2_arguments *out, const char *name, const oc_json *variant) {
  bool has_tensors = strstr(variant->key, "tensor") != NULL;
  /* What follows a graph is passed to it, so it keeps its place among the inputs. */
  bool is_operand = out->has_graph && !has_tag(variant, "as_graph");
  if (has_tensors || is_operand)
    oc_add_field(pool_of(out), scratch_of(out), &out->positions, name, add_inputs(out, variant));
  if (has_tensors) return;
  const oc_attr *value = read_attr(out, variant, variant->key);
  oc_add_field(pool_of(out), scratch_of(out), &out->attrs, name, value);
}

void oc_pt2_read_arguments(oc_pt2_arguments *out, const oc_json *list) {
  oc_guard *guard = guard_of(out);
  for (uint32_t i = 0; i < list->count; i++) {
    const char *name = oc_json_get(guard, &list->items[i], "name", OC_JSON_STRING)->string;
    const oc_json *argument = oc_json_get(guard, &list->items[i], "arg", OC_JSON_OBJECT);
    if (!*name) name = oc_format(scratch_of(out), "arg%u", i + 1);
    read_argument(out, name, oc_json_variant(guard, argument));
  }
  const oc_attr *positions = oc_table_or_null(pool_of(out), &out->positions);
  oc_add_field(pool_of(out), scratch_of(out), &out->attrs, "_inputs", positions);
}
