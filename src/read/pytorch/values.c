#include "read/pytorch/values.h"

#include <string.h>

#include "read/common/bytes.h"

/* complex32 (9) is two halves, so it has the size of a float32. */
static const oc_dtype dtypes[] = {
    [1] = OC_UINT8,           [2] = OC_INT8,
    [3] = OC_INT16,           [4] = OC_INT32,
    [5] = OC_INT64,           [6] = OC_FLOAT16,
    [7] = OC_FLOAT32,         [8] = OC_FLOAT64,
    [9] = OC_FLOAT32,         [10] = OC_COMPLEX64,
    [11] = OC_COMPLEX128,     [12] = OC_BOOL,
    [13] = OC_BFLOAT16,       [28] = OC_UINT16,
    [29] = OC_FLOAT8E4M3FN,   [30] = OC_FLOAT8E5M2,
    [31] = OC_FLOAT8E4M3FNUZ, [32] = OC_FLOAT8E5M2FNUZ,
    [33] = OC_FLOAT8E8M0,     [34] = OC_UINT32,
    [35] = OC_UINT64,
};

oc_dtype oc_pt2_dtype(int64_t scalar_type) {
  return (uint64_t)scalar_type < OC_COUNT(dtypes) ? dtypes[scalar_type] : OC_UNKNOWN;
}

static void list_table(oc_pt2_graph *in, const oc_json *json, const char *key, oc_dtype scalar) {
  const oc_json *table = oc_json_find(json, key, OC_JSON_OBJECT);
  if (!table) return;
  oc_pt2_value *values = OC_NEW(in->reader->scratch, oc_pt2_value, table->count);
  for (uint32_t i = 0; i < table->count; i++) {
    const oc_json *record = &table->items[i];
    values[i] = (oc_pt2_value){record, scalar, .edge = {OC_NONE, 0}};
    oc_map_put(&in->values, record->key, strlen(record->key), NULL)->pointer = &values[i];
  }
}

void oc_pt2_list_values(oc_pt2_graph *in, const oc_json *json) {
  in->values = (oc_map){.arena = in->reader->scratch};
  list_table(in, json, "tensor_values", OC_UNKNOWN);
  list_table(in, json, "sym_int_values", OC_INT64);
  list_table(in, json, "sym_bool_values", OC_BOOL);
  list_table(in, json, "sym_float_values", OC_FLOAT64);
}

oc_pt2_value *oc_pt2_value_named(const oc_pt2_graph *in, const char *name) {
  const oc_entry *entry = oc_map_find(&in->values, name, strlen(name));
  if (!entry)
    oc_fail(in->reader->guard, OPCOST_ERROR_INPUT, "the graph records nothing of '%.200s'", name);
  return entry->pointer;
}

const char *oc_pt2_name_in(const oc_json *argument) {
  if (argument->kind != OC_JSON_OBJECT || argument->count != 1) return NULL;
  const oc_json *member = argument->items;
  bool is_name = strcmp(member->key, "name") == 0 || strcmp(member->key, "as_name") == 0;
  if (is_name && member->kind == OC_JSON_STRING) return member->string;
  return oc_pt2_name_in(member);
}

/* ---- Formulas ---- */

static void add_symbol(oc_trace *trace, const char *name, size_t length) {
  bool added = false;
  oc_entry *symbol = oc_map_put(&trace->symbols, name, length, &added);
  if (added) symbol->number = OC_NOT_TRACED;
}

/* "Mul(Integer(2), Symbol('s0', integer=True))" becomes "Mul(2, s0)", which users get to see. */
static const char *shorten(oc_pt2_reader *reader, const char *text) {
  char *out = OC_NEW(reader->scratch, char, strlen(text) + 1);
  size_t length = 0;
  while (*text) {
    const char *symbol = oc_after_prefix(text, "Symbol('");
    const char *operand = symbol ? symbol : oc_after_prefix(text, "Integer(");
    if (!operand) {
      out[length++] = *text++;
      continue;
    }
    size_t kept = strcspn(operand, "')");
    if (symbol) add_symbol(reader->trace, symbol, kept);
    memcpy(out + length, operand, kept);
    length += kept;
    text = strchrnul(operand, ')');
    if (*text) text++;
  }
  return oc_intern(&reader->program->pool, out, length);
}

static void note_traced_value(oc_trace *trace, const char *formula, const oc_json *expression) {
  const oc_json *hint = oc_json_find(expression, "hint", OC_JSON_OBJECT);
  const oc_json *value = oc_json_find(hint, "as_int", OC_JSON_INTEGER);
  oc_entry *entry = oc_map_put(&trace->formulas, formula, strlen(formula), NULL);
  entry->number = value ? value->integer : OC_NOT_TRACED;
}

const char *oc_pt2_formula(oc_pt2_reader *reader, const oc_json *expression) {
  const char *text = oc_json_get(reader->guard, expression, "expr_str", OC_JSON_STRING)->string;
  size_t length = strlen(text);
  oc_entry *known = oc_map_put(&reader->formulas, text, length, NULL);
  if (known->constant) return known->constant;
  if (length > OC_MAX_FORMULA)
    oc_fail(reader->guard, OPCOST_ERROR_LIMIT, "a size's formula is past the limit of %d bytes",
            OC_MAX_FORMULA);
  known->constant = shorten(reader, text);
  note_traced_value(reader->trace, known->constant, expression);
  return known->constant;
}

/* ---- Tensors ---- */

/* Sizes or strides. Returns NULL if all are numbers, and else the formula of each that is not. */
static const char *const *read_sizes(int64_t *out, oc_pt2_reader *reader, const oc_json *list) {
  if (list->count > OC_MAX_RANK)
    oc_fail(reader->guard, OPCOST_ERROR_LIMIT, "a tensor of rank %u is past the limit of %d",
            list->count, OC_MAX_RANK);
  const char **formulas = NULL;
  for (uint32_t i = 0; i < list->count; i++) {
    const oc_json *size = oc_json_variant(reader->guard, &list->items[i]);
    if (size->kind == OC_JSON_INTEGER) {
      if (size->integer < 0)
        oc_fail(reader->guard, OPCOST_ERROR_INPUT, "one of a tensor's %s is negative", list->key);
      out[i] = size->integer;
      continue;
    }
    if (!formulas) formulas = OC_NEW(&reader->program->arena, const char *, list->count);
    formulas[i] = oc_pt2_formula(reader, size);
    out[i] = OC_UNKNOWN_DIM;
  }
  return formulas;
}

static oc_declared declare_tensor(oc_pt2_reader *reader, const oc_json *record) {
  const oc_json *sizes = oc_json_get(reader->guard, record, "sizes", OC_JSON_ARRAY);
  const oc_json *dtype = oc_json_get(reader->guard, record, "dtype", OC_JSON_INTEGER);
  const oc_json *recorded_strides = oc_json_find(record, "strides", OC_JSON_ARRAY);
  int64_t dims[OC_MAX_RANK];
  int64_t strides[OC_MAX_RANK];
  oc_declared declared = {.dim_names = read_sizes(dims, reader, sizes)};
  oc_tensor draft = {
      .dtype = oc_pt2_dtype(dtype->integer), .rank = (int)sizes->count, .dims = dims};
  if (recorded_strides && recorded_strides->count == sizes->count) {
    declared.stride_names = read_sizes(strides, reader, recorded_strides);
    draft.strides = strides;
    draft.stride_count = draft.rank;
  }
  declared.tensor = oc_tensor_intern(&reader->program->pool, &draft);
  return declared;
}

oc_declared oc_pt2_declare(oc_pt2_reader *reader, const oc_pt2_value *value) {
  if (value->scalar_type == OC_UNKNOWN) return declare_tensor(reader, value->record);
  /* It may be the only place where a symbol appears. */
  const oc_json *expression = oc_json_find(value->record, "as_expr", OC_JSON_OBJECT);
  if (expression) oc_pt2_formula(reader, expression);
  oc_tensor scalar = {.dtype = value->scalar_type};
  return (oc_declared){.tensor = oc_tensor_intern(&reader->program->pool, &scalar)};
}
