#include "read/records/values.h"

#include "read/common/values.h"

_Noreturn void oc_record_fail(const oc_record *record, const char *expected, const json_t *got) {
  char text[64] = "";
  const char *shown = "nothing";
  if (got) {
    size_t length = json_dumpb(got, text, sizeof text - 1, JSON_ENCODE_ANY | JSON_COMPACT);
    shown = text;
    if (length >= sizeof text) shown = json_is_array(got) ? "a long list" : "a long value";
  }
  oc_fail(record->arena->guard, OPCOST_ERROR_INPUT, "line %zu: '%s': %s expected, got %s",
          record->line, record->part, expected, shown);
}

static void descend(oc_record *record) {
  if (++record->depth > OC_MAX_NESTING)
    oc_fail(record->arena->guard, OPCOST_ERROR_LIMIT, "line %zu: values nest past the limit of %d",
            record->line, OC_MAX_NESTING);
}

static void read_shape(oc_tensor *draft, const oc_record *record, const json_t *shape) {
  if (!json_is_array(shape)) oc_record_fail(record, "a shape that is a list or null", shape);
  int64_t *dims = OC_NEW(record->arena, int64_t, json_array_size(shape));
  for (size_t i = 0; i < json_array_size(shape); i++) {
    const json_t *dim = json_array_get(shape, i);
    dims[i] = OC_UNKNOWN_DIM;
    if (oc_json_given(dim) && !oc_json_whole(&dims[i], dim))
      oc_record_fail(record, "a dim that is a whole number", dim);
  }
  *draft = oc_draft_tensor(record->arena, draft->dtype, dims, json_array_size(shape));
  draft->dims = dims; /* a negative dim reaches the rule as given */
}

static oc_element read_element(const oc_record *record, oc_dtype dtype, const json_t *number) {
  if (json_is_null(number)) return (oc_element){OC_DIM, .integer = OC_UNKNOWN_DIM};
  if (json_is_boolean(number)) return oc_integer_element(json_is_true(number));
  if (!json_is_number(number))
    oc_record_fail(record, "a value that is a flat list of numbers", number);
  bool wants_integer = json_is_integer(number) || oc_dtype_about(dtype)->integer;
  int64_t whole = 0;
  if (wants_integer && oc_json_whole(&whole, number)) return oc_integer_element(whole);
  return oc_real_element(json_number_value(number));
}

static void read_value(oc_tensor *draft, const oc_record *record, const json_t *value) {
  size_t count = json_is_array(value) ? json_array_size(value) : 1;
  if (count > oc_value_limit(draft->dtype) || draft->dtype == OC_STRING) return;
  oc_element *elements = OC_NEW(record->arena, oc_element, count);
  for (size_t i = 0; i < count; i++) {
    const json_t *number = json_is_array(value) ? json_array_get(value, i) : value;
    elements[i] = read_element(record, draft->dtype, number);
  }
  draft->value = elements;
  draft->value_count = (uint32_t)count;
}

static bool read_dtype(oc_dtype *out, const json_t *tensor) {
  const char *name = json_string_value(json_object_get(tensor, "dtype"));
  return name && oc_dtype_parse(out, name);
}

static const oc_tensor *read_tensor(oc_record *record, const json_t *tensor) {
  if (json_is_null(tensor) || json_is_true(json_object_get(tensor, "absent")))
    return oc_tensor_absent(record->pool);
  if (!json_is_object(tensor)) oc_record_fail(record, "a tensor with a dtype and a shape", tensor);
  oc_tensor draft = {.rank = OC_UNKNOWN_RANK};
  if (!read_dtype(&draft.dtype, tensor))
    oc_record_fail(record, "a dtype such as \"float32\"", json_object_get(tensor, "dtype"));
  const json_t *shape = json_object_get(tensor, "shape");
  const json_t *value = json_object_get(tensor, "value");
  if (oc_json_given(shape)) read_shape(&draft, record, shape);
  if (oc_json_given(value)) read_value(&draft, record, value);
  size_t held = 0;
  draft.held = oc_record_tensors(&held, record, json_object_get(tensor, "holds"));
  draft.held_count = (uint32_t)held;
  return oc_tensor_intern(record->pool, &draft);
}

const oc_tensor **oc_record_tensors(size_t *count, oc_record *record, const json_t *list) {
  if (oc_json_given(list) && !json_is_array(list))
    oc_record_fail(record, "a list of tensors", list);
  *count = json_array_size(list);
  const oc_tensor **tensors = OC_NEW(record->arena, const oc_tensor *, *count);
  descend(record);
  for (size_t i = 0; i < *count; i++) tensors[i] = read_tensor(record, json_array_get(list, i));
  record->depth--;
  return tensors;
}

/* TensorFlow's spelling of a dtype becomes ours, as it does when read from a graph. */
static const oc_attr *text_attr(oc_pool *pool, const json_t *value) {
  const char *text = json_string_value(value);
  oc_dtype dtype = OC_UNKNOWN;
  if (oc_has_prefix(text, "DT_") && oc_dtype_parse(&dtype, text)) return oc_dtype_attr(pool, dtype);
  return oc_text_attr(pool, text, json_string_length(value));
}

static const oc_attr *array_attr(oc_record *record, const json_t *array) {
  size_t count = json_array_size(array);
  bool all_integers = true;
  bool all_numbers = true;
  int64_t *integers = OC_NEW(record->arena, int64_t, count);
  double *reals = OC_NEW(record->arena, double, count);
  for (size_t i = 0; i < count; i++) {
    const json_t *item = json_array_get(array, i);
    if (!json_is_integer(item)) all_integers = false;
    if (!json_is_number(item)) all_numbers = false;
    integers[i] = json_integer_value(item);
    reals[i] = json_number_value(item);
  }
  if (all_integers) return oc_integers_attr(record->pool, integers, count);
  if (all_numbers)
    return oc_attr_intern(record->pool, &(oc_attr){OC_ATTR_REALS, count, .reals = reals});
  oc_attr_list list = {0};
  for (size_t i = 0; i < count; i++) {
    const oc_attr *item = oc_record_attr(record, json_array_get(array, i));
    if (!item) oc_record_fail(record, "a list with no null in it", array);
    *OC_PUSH(record->arena, list) = item;
  }
  return oc_list_attr(record->pool, &list);
}

void oc_record_fields(oc_fields *fields, oc_record *record, const json_t *object) {
  if (!json_is_object(object)) oc_record_fail(record, "an object", object);
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach((json_t *)object, key, value)
      oc_add_field(record->pool, record->arena, fields, key, oc_record_attr(record, value));
}

static const oc_attr *object_attr(oc_record *record, const json_t *object) {
  oc_dtype dtype = OC_UNKNOWN;
  if (read_dtype(&dtype, object)) return oc_tensor_attr(record->pool, read_tensor(record, object));
  oc_fields fields = {0};
  oc_record_fields(&fields, record, object);
  return oc_attr_table(record->pool, fields.items, fields.count);
}

const oc_attr *oc_record_attr(oc_record *record, const json_t *value) {
  if (!oc_json_given(value)) return NULL;
  if (json_is_integer(value)) return oc_integer_attr(record->pool, json_integer_value(value));
  if (json_is_real(value)) return oc_real_attr(record->pool, json_real_value(value));
  if (json_is_boolean(value)) return oc_boolean_attr(record->pool, json_is_true(value));
  if (json_is_string(value)) return text_attr(record->pool, value);
  descend(record);
  const oc_attr *attr =
      json_is_array(value) ? array_attr(record, value) : object_attr(record, value);
  record->depth--;
  return attr;
}
