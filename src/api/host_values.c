#include "api/host_values.h"

#include <string.h>

static void require(oc_guard *guard, bool holds, const char *problem) {
  if (!holds) oc_fail(guard, OPCOST_ERROR_ARGUMENT, "%s", problem);
}

void oc_check_op(oc_guard *guard, const opcost_op *op) {
  require(guard, op && op->type && *op->type, "an op needs a type");
  require(guard, oc_is_dialect(op->dialect), "no such dialect");
  require(guard,
          (op->inputs || !op->input_count) && (op->outputs || !op->output_count) &&
              (op->attrs || !op->attr_count),
          "an op's array is missing");
  if (op->input_count > OC_MAX_OPERANDS || op->output_count > OC_MAX_OPERANDS)
    oc_fail(guard, OPCOST_ERROR_LIMIT, "an op has at most %d inputs, and as many outputs",
            OC_MAX_OPERANDS);
}

static oc_dtype parse_dtype(oc_guard *guard, const char *name) {
  oc_dtype dtype = OC_UNKNOWN;
  if (!oc_dtype_parse(&dtype, name))
    oc_fail(guard, OPCOST_ERROR_ARGUMENT, "unknown dtype '%s'", name);
  return dtype;
}

/* Most hosts pass the same few strings every time. */
static oc_dtype recall_dtype(oc_guard *guard, oc_recent_dtypes *recent, const char *name) {
  uint8_t *guess = &recent->by_address[(uintptr_t)name % OC_COUNT(recent->by_address)];
  if (strcmp(name, oc_dtype_about(*guess)->name) != 0) *guess = (uint8_t)parse_dtype(guard, name);
  return *guess;
}

/* The draft has its dtype. `value` has room for the host's. */
static void draft_tensor(oc_tensor *draft, oc_element *value, oc_guard *guard,
                         const opcost_tensor *given) {
  require(guard, given->rank >= OPCOST_UNKNOWN_RANK && (given->dims || given->rank <= 0),
          "a tensor's dims are missing");
  draft->rank = given->rank;
  draft->dims = given->dims;
  if ((given->integers || given->reals) && given->value_count <= oc_value_limit(draft->dtype)) {
    oc_fill_value(value, draft->dtype, given);
    draft->value = value;
    draft->value_count = (uint32_t)given->value_count;
  }
}

const oc_tensor *oc_tensor_from_host(oc_pool *pool, const opcost_tensor *given) {
  if (!given || !given->dtype) return oc_tensor_absent(pool);
  oc_tensor draft = {.dtype = parse_dtype(pool->arena->guard, given->dtype)};
  oc_element value[OC_MAX_INDEX_VALUES];
  draft_tensor(&draft, value, pool->arena->guard, given);
  return oc_tensor_intern(pool, &draft);
}

static void borrow_tensor(oc_tensor *tensor, oc_arena *arena, oc_recent_dtypes *recent,
                          const opcost_tensor *given) {
  bool has_value = (given->integers || given->reals) && given->value_count <= OC_MAX_INDEX_VALUES;
  oc_element *value = has_value ? OC_NEW(arena, oc_element, given->value_count) : NULL;
  tensor->absent = !given->dtype;
  if (!tensor->absent) {
    tensor->dtype = recall_dtype(arena->guard, recent, given->dtype);
    draft_tensor(tensor, value, arena->guard, given);
  }
  oc_tensor_finish(arena->guard, tensor);
}

void oc_borrow_tensors(const oc_tensor **out, oc_arena *arena, oc_recent_dtypes *recent,
                       const opcost_tensor *given, size_t count) {
  oc_tensor *tensors = OC_NEW(arena, oc_tensor, count);
  for (size_t i = 0; i < count; i++) {
    borrow_tensor(&tensors[i], arena, recent, &given[i]);
    out[i] = &tensors[i];
  }
}

static oc_attr texts_from_host(oc_pool *pool, oc_arena *scratch, const opcost_attr *given) {
  const oc_attr **items = OC_NEW(scratch, const oc_attr *, given->count);
  for (size_t i = 0; i < given->count; i++) {
    if (!given->texts || !given->texts[i])
      oc_fail(scratch->guard, OPCOST_ERROR_ARGUMENT, "an attribute's text is missing");
    items[i] = oc_attr_string(pool, given->texts[i]);
  }
  return (oc_attr){OC_ATTR_LIST, given->count, .items = items};
}

/* The integer of item `first`, or a list if the items up to `end` share its name. */
static const oc_attr *integers_of_name(oc_pool *pool, const opcost_attr *given, size_t first,
                                       size_t end) {
  oc_attr value = {OC_ATTR_INTEGERS, end - first, .integers = given->integers + first};
  if (value.count == 1) value = (oc_attr){OC_ATTR_INTEGER, .integer = given->integers[first]};
  return oc_attr_intern(pool, &value);
}

static oc_attr table_from_host(oc_pool *pool, oc_arena *scratch, const opcost_attr *given) {
  require(scratch->guard, given->integers || !given->count, "an attribute's list is missing");
  oc_attr names = texts_from_host(pool, scratch, given);
  OC_LIST(oc_field) fields = {0};
  for (size_t first = 0, end = 0; first < given->count; first = end) {
    while (end < given->count && names.items[end] == names.items[first]) end++;
    oc_field field = {oc_intern_string(pool, given->texts[first]),
                      integers_of_name(pool, given, first, end)};
    *OC_PUSH(scratch, fields) = field;
  }
  return *oc_attr_table(pool, fields.items, fields.count);
}

static oc_attr attr_from_host(oc_pool *pool, oc_arena *scratch, const opcost_attr *given) {
  oc_guard *guard = scratch->guard;
  switch (given->kind) {
  case OPCOST_INTEGER: return (oc_attr){OC_ATTR_INTEGER, .integer = given->integer};
  case OPCOST_REAL: return (oc_attr){OC_ATTR_REAL, .real = given->real};
  case OPCOST_BOOLEAN: return (oc_attr){OC_ATTR_BOOLEAN, .integer = given->integer != 0};
  case OPCOST_TENSOR:
    return (oc_attr){OC_ATTR_TENSOR,
                     .tensor = oc_tensor_anonymous(pool, oc_tensor_from_host(pool, given->tensor))};
  case OPCOST_TEXTS: return texts_from_host(pool, scratch, given);
  case OPCOST_NAMED_INTEGERS: return table_from_host(pool, scratch, given);
  case OPCOST_TEXT:
    require(guard, given->text, "an attribute's text is missing");
    return (oc_attr){OC_ATTR_TEXT, strlen(given->text), .text = given->text};
  case OPCOST_INTEGERS:
    require(guard, given->integers || !given->count, "an attribute's list is missing");
    return (oc_attr){OC_ATTR_INTEGERS, given->count, .integers = given->integers};
  case OPCOST_REALS:
    require(guard, given->reals || !given->count, "an attribute's list is missing");
    return (oc_attr){OC_ATTR_REALS, given->count, .reals = given->reals};
  }
  oc_fail(guard, OPCOST_ERROR_ARGUMENT, "attribute '%s' has no valid kind", given->name);
}

const oc_attr *oc_attrs_from_host(oc_pool *pool, oc_arena *scratch, const opcost_op *op) {
  if (!op->attr_count) return NULL;
  oc_field *fields = OC_NEW(scratch, oc_field, op->attr_count);
  for (size_t i = 0; i < op->attr_count; i++) {
    require(scratch->guard, op->attrs[i].name, "an attribute needs a name");
    oc_attr value = attr_from_host(pool, scratch, &op->attrs[i]);
    fields[i] = (oc_field){oc_intern_string(pool, op->attrs[i].name), oc_attr_intern(pool, &value)};
  }
  return oc_attr_table(pool, fields, op->attr_count);
}

/* A table's fields are sorted by name. An op has few. */
static void insert_field(oc_field *fields, size_t count, oc_field field) {
  size_t place = count;
  for (; place > 0 && strcmp(fields[place - 1].name, field.name) > 0; place--)
    fields[place] = fields[place - 1];
  fields[place] = field;
}

const oc_attr *oc_borrow_attrs(oc_pool *pool, oc_arena *arena, const opcost_op *op) {
  enum { MOST_BORROWED = 64 };
  size_t count = op->attr_count;
  if (!count || count > MOST_BORROWED) return oc_attrs_from_host(pool, arena, op);
  oc_field *fields = OC_NEW(arena, oc_field, count);
  oc_attr *values = OC_NEW(arena, oc_attr, count + 1);
  for (size_t i = 0; i < count; i++) {
    require(arena->guard, op->attrs[i].name, "an attribute needs a name");
    values[i] = attr_from_host(pool, arena, &op->attrs[i]);
    insert_field(fields, i, (oc_field){op->attrs[i].name, &values[i]});
  }
  oc_attr *table = &values[count];
  *table = (oc_attr){OC_ATTR_TABLE, count, .fields = fields};
  return table;
}

/* As integers if every element is whole, and else as reals. */
static void value_for_host(opcost_tensor *out, oc_arena *arena, const oc_tensor *tensor) {
  size_t count = tensor->value_count;
  int64_t *integers = OC_NEW(arena, int64_t, count);
  double *reals = OC_NEW(arena, double, count);
  bool whole = true;
  for (size_t i = 0; i < count; i++) {
    bool real = tensor->value[i].kind == OC_REAL;
    integers[i] = tensor->value[i].integer;
    reals[i] = real ? tensor->value[i].real : (double)integers[i];
    whole &= !real;
  }
  out->value_count = count;
  if (whole)
    out->integers = integers;
  else
    out->reals = reals;
}

opcost_tensor oc_tensor_for_host(oc_arena *arena, const oc_tensor *tensor) {
  size_t rank = tensor->rank > 0 ? (size_t)tensor->rank : 0;
  int64_t *dims = OC_NEW(arena, int64_t, rank);
  for (size_t i = 0; i < rank; i++)
    dims[i] = tensor->dims[i] < 0 ? OPCOST_UNKNOWN_DIM : tensor->dims[i];
  opcost_tensor view = {.rank = tensor->rank, .dims = dims};
  if (!tensor->absent) view.dtype = oc_dtype_about(tensor->dtype)->name;
  if (tensor->value_known) value_for_host(&view, arena, tensor);
  return view;
}

static bool all_of_kind(const oc_attr *list, oc_attr_kind kind) {
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i]->kind != kind) return false;
  return true;
}

/* A list of items has a kind in the API only if they are all whole numbers, or all texts. */
static bool list_for_host(opcost_attr *out, oc_arena *arena, const oc_attr *list) {
  if (all_of_kind(list, OC_ATTR_INTEGER)) {
    int64_t *integers = OC_NEW(arena, int64_t, list->count);
    for (size_t i = 0; i < list->count; i++) integers[i] = list->items[i]->integer;
    *out = (opcost_attr){.kind = OPCOST_INTEGERS, .count = list->count, .integers = integers};
    return true;
  }
  if (!all_of_kind(list, OC_ATTR_TEXT)) return false;
  const char **texts = OC_NEW(arena, const char *, list->count);
  for (size_t i = 0; i < list->count; i++) texts[i] = list->items[i]->text;
  *out = (opcost_attr){.kind = OPCOST_TEXTS, .count = list->count, .texts = texts};
  return true;
}

static bool attr_for_host(opcost_attr *out, oc_arena *arena, const oc_attr *attr) {
  opcost_tensor *tensor = NULL;
  switch (attr->kind) {
  case OC_ATTR_INTEGER:
    *out = (opcost_attr){.kind = OPCOST_INTEGER, .integer = attr->integer};
    break;
  case OC_ATTR_BOOLEAN:
    *out = (opcost_attr){.kind = OPCOST_BOOLEAN, .integer = attr->integer};
    break;
  case OC_ATTR_REAL: *out = (opcost_attr){.kind = OPCOST_REAL, .real = attr->real}; break;
  case OC_ATTR_TEXT: *out = (opcost_attr){.kind = OPCOST_TEXT, .text = attr->text}; break;
  case OC_ATTR_INTEGERS:
    *out = (opcost_attr){.kind = OPCOST_INTEGERS, .count = attr->count, .integers = attr->integers};
    break;
  case OC_ATTR_REALS:
    *out = (opcost_attr){.kind = OPCOST_REALS, .count = attr->count, .reals = attr->reals};
    break;
  case OC_ATTR_TENSOR:
    tensor = OC_NEW(arena, opcost_tensor, 1);
    *tensor = oc_tensor_for_host(arena, attr->tensor);
    *out = (opcost_attr){.kind = OPCOST_TENSOR, .tensor = tensor};
    break;
  case OC_ATTR_LIST: return list_for_host(out, arena, attr);
  default: return false;
  }
  return true;
}

void oc_attrs_for_host(opcost_op *out, oc_arena *arena, const oc_attr *table) {
  opcost_attr *attrs = OC_NEW(arena, opcost_attr, table ? table->count : 0);
  out->attrs = attrs;
  out->attr_count = 0;
  for (size_t i = 0; table && i < table->count; i++)
    if (attr_for_host(&attrs[out->attr_count], arena, table->fields[i].value))
      attrs[out->attr_count++].name = table->fields[i].name;
}
