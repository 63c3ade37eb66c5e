#include "read/mlir/attr.h"

#include "read/mlir/alias.h"
#include "read/mlir/dense.h"
#include "read/mlir/dialect.h"
#include "read/mlir/text.h"
#include "read/mlir/type.h"

#include <string.h>

void oc_mlir_add_field(const oc_mlir *in, oc_fields *fields, const char *name,
                       const oc_attr *value) {
  oc_add_field(oc_mlir_pool(in), in->scratch, fields, name, value);
}

void oc_mlir_add_fields(const oc_mlir *in, oc_fields *fields, const oc_attr *table) {
  for (size_t i = 0; i < table->count; i++) *OC_PUSH(in->scratch, *fields) = table->fields[i];
}

oc_field *oc_mlir_find_field(const oc_fields *fields, const char *name) {
  for (size_t i = 0; i < fields->count; i++)
    if (strcmp(fields->items[i].name, name) == 0) return &fields->items[i];
  return NULL;
}

const oc_attr *oc_mlir_table(const oc_mlir *in, oc_fields *fields) {
  return oc_attr_table(oc_mlir_pool(in), fields->items, fields->count);
}

const oc_attr *oc_mlir_flag(oc_mlir *in) { return oc_boolean_attr(oc_mlir_pool(in), true); }

static const oc_attr *table_of(oc_mlir *in, const char *opening, const char *closing) {
  oc_fields fields = {0};
  oc_mlir_expect(in, opening);
  while (oc_mlir_more(in, fields.count, closing)) {
    const char *name = oc_mlir_name(in, "an attribute's name");
    const oc_attr *value = oc_mlir_accept(in, "=") ? oc_mlir_attr(in) : oc_mlir_flag(in);
    oc_mlir_add_field(in, &fields, name, value);
  }
  return oc_mlir_table(in, &fields);
}

const oc_attr *oc_mlir_dictionary(oc_mlir *in) { return table_of(in, "{", "}"); }
const oc_attr *oc_mlir_parameters(oc_mlir *in) { return table_of(in, "<", ">"); }

const oc_attr *oc_mlir_list(const oc_mlir *in, const oc_attr_list *items) {
  return oc_array_or_list_attr(oc_mlir_pool(in), in->scratch, items);
}

const oc_attr *oc_mlir_list_of(oc_mlir *in, oc_mlir_attr_reader *read_item, const char *closing) {
  oc_attr_list list = {0};
  while (oc_mlir_more(in, list.count, closing)) {
    const oc_attr *item = read_item(in);
    *OC_PUSH(in->scratch, list) = item;
  }
  return oc_mlir_list(in, &list);
}

const oc_attr *oc_mlir_symbol_name(oc_mlir *in) {
  oc_mlir_expect(in, "@");
  const char *name = oc_mlir_name(in, "a symbol");
  while (oc_mlir_accept(in, "::@")) name = oc_mlir_name(in, "a symbol");
  return oc_attr_string(oc_mlir_pool(in), name);
}

const oc_attr *oc_mlir_symbol(oc_mlir *in) {
  const oc_attr *name = oc_mlir_symbol_name(in);
  const oc_entry *defined = oc_map_find(in->symbols, name->text, name->count);
  return defined ? defined->constant : name;
}

/* NULL if none follows, or none may. */
static const oc_tensor *optional_type(oc_mlir *in, bool typed) {
  return typed && oc_mlir_accept(in, ":") ? oc_mlir_type(in) : NULL;
}

static const oc_attr *number_attr(oc_mlir *in, bool typed) {
  oc_pool *pool = oc_mlir_pool(in);
  oc_mlir literal = *in;
  oc_element number = oc_mlir_number(in, NULL);
  const oc_tensor *type = optional_type(in, typed);
  if (type && type->dtype == OC_BOOL) return oc_boolean_attr(pool, number.integer != 0);
  if (type) number = oc_mlir_element(&literal, type->dtype);
  if (number.kind == OC_REAL) return oc_real_attr(pool, number.real);
  return oc_integer_attr(pool, number.integer);
}

static const oc_attr *string_attr(oc_mlir *in, bool typed) {
  size_t length = 0;
  const char *text = oc_mlir_string(in, &length);
  optional_type(in, typed);
  return oc_text_attr(oc_mlir_pool(in), text, length);
}

/* array<i32: 1, 2> */
static const oc_attr *array_attr(oc_mlir *in) {
  oc_mlir_expect(in, "<");
  oc_mlir_type(in);
  oc_mlir_accept(in, ":");
  return oc_mlir_list_of(in, oc_mlir_attr, ">");
}

static const oc_attr *dense_attr(oc_mlir *in) {
  const char *literal = in->at;
  oc_mlir_skip_group(in);
  oc_mlir_expect(in, ":");
  const oc_tensor *type = oc_mlir_type(in);
  return oc_tensor_attr(oc_mlir_pool(in), oc_mlir_dense(in, literal, type));
}

/* The rest of an attribute that is not looked into. It is a tensor if it has a type, as an elided
 * constant has, and else its text. */
static const oc_attr *opaque_attr(oc_mlir *in, const char *start, bool typed) {
  if (oc_mlir_touches(in, '<')) oc_mlir_skip_group(in);
  size_t length = (size_t)(in->at - start);
  const oc_tensor *type = optional_type(in, typed);
  if (type) return oc_tensor_attr(oc_mlir_pool(in), type);
  return oc_text_attr(oc_mlir_pool(in), start, length);
}

/* `#alias`, `#dialect.mnemonic<...>` or `#dialect<...>` */
static const oc_attr *named_attr(oc_mlir *in, bool typed) {
  const char *start = in->at;
  const char *name = oc_mlir_word(in);
  const char *mnemonic = oc_mlir_mnemonic(name);
  bool is_alias = !*mnemonic && !oc_mlir_touches(in, '<');
  bool is_location = is_alias && oc_map_find(in->location_names, name, strlen(name));
  if (is_location) return opaque_attr(in, start, false);
  if (is_alias) return oc_mlir_use_alias(in, start, name);
  const oc_mlir_dialect *dialect = oc_mlir_dialect_of(in, name + 1);
  const oc_attr *known = dialect->read_attr ? dialect->read_attr(in, mnemonic) : NULL;
  return known ? known : opaque_attr(in, start, typed);
}

static const oc_attr *element_type_attr(oc_mlir *in) {
  oc_dtype dtype = oc_mlir_type(in)->dtype;
  return oc_dtype_attr(oc_mlir_pool(in), dtype);
}

/* A word in capitals is a case of an enumeration, even if it is FLOAT. */
static bool names_element_type(const oc_mlir *in, const char *word) {
  if (strcmp(word, "complex") == 0) return true;
  return *word >= 'a' && oc_mlir_dtype(in, word) != OC_UNKNOWN;
}

static const oc_attr *word_attr(oc_mlir *in, bool typed) {
  oc_pool *pool = oc_mlir_pool(in);
  if (oc_mlir_accept_word(in, "true") || oc_mlir_accept_word(in, "unit")) return oc_mlir_flag(in);
  if (oc_mlir_accept_word(in, "false")) return oc_boolean_attr(pool, false);
  if (oc_mlir_accept_word(in, "dense")) return dense_attr(in);
  if (oc_mlir_accept_word(in, "array")) return array_attr(in);
  oc_mlir ahead = *in;
  const char *start = in->at;
  const char *word = oc_mlir_word(&ahead);
  if (strcmp(word, "tensor") == 0) return oc_tensor_attr(pool, oc_mlir_type(in));
  if (names_element_type(in, word)) return element_type_attr(in);
  *in = ahead;
  if (strcmp(word, "loc") == 0 || strcmp(word, "distinct") == 0) oc_mlir_skip_group(in);
  return opaque_attr(in, start, typed);
}

static const oc_attr *any_attr(oc_mlir *in, bool typed) {
  char first = oc_mlir_peek(in);
  if (oc_mlir_starts_number(first)) return number_attr(in, typed);
  if (oc_mlir_starts_word(first)) return word_attr(in, typed);
  if (oc_mlir_accept(in, "[")) return oc_mlir_list_of(in, oc_mlir_attr, "]");
  switch (first) {
  case '"': return string_attr(in, typed);
  case '@': return oc_mlir_symbol(in);
  case '{': return oc_mlir_dictionary(in);
  case '#': return named_attr(in, typed);
  case '<': return opaque_attr(in, in->at, typed);
  case '!':
  case '(': return element_type_attr(in);
  default: oc_mlir_unexpected(in, "an attribute's value");
  }
}

static const oc_attr *nested_attr(oc_mlir *in, bool typed) {
  oc_mlir_nest(in);
  const oc_attr *attr = any_attr(in, typed);
  in->depth--;
  return attr;
}

const oc_attr *oc_mlir_attr(oc_mlir *in) { return nested_attr(in, true); }
const oc_attr *oc_mlir_untyped_attr(oc_mlir *in) { return nested_attr(in, false); }
