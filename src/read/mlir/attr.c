#include "read/mlir/attr.h"

#include "read/mlir/alias.h"
#include "read/mlir/dense.h"
#include "read/mlir/text.h"
#include "read/mlir/type.h"

#include <string.h>

static oc_pool *pool(const oc_mlir *in) { return &in->program->pool; }

static const oc_tensor *optional_type(oc_mlir *in) {
  return oc_mlir_accept(in, ":") ? oc_mlir_type(in) : NULL;
}

static const oc_attr *number_attr(oc_mlir *in) {
  oc_mlir literal = *in;
  oc_element number = oc_mlir_number(in, NULL);
  const oc_tensor *type = optional_type(in);
  if (type && type->dtype == OC_BOOL) return oc_boolean_attr(pool(in), number.integer != 0);
  if (type) number = oc_mlir_element(&literal, type->dtype);
  return number.kind == OC_REAL ? oc_real_attr(pool(in), number.real)
                                : oc_integer_attr(pool(in), number.integer);
}

static const oc_attr *string_attr(oc_mlir *in) {
  size_t length = 0;
  const char *text = oc_mlir_string(in, &length);
  optional_type(in);
  return oc_text_attr(pool(in), text, length);
}

/* A symbol that is no function with a body is its name. */
static const oc_attr *symbol_attr(oc_mlir *in) {
  oc_mlir_expect(in, "@");
  const char *name = oc_mlir_name(in, "a symbol");
  while (oc_mlir_accept(in, "::@")) name = oc_mlir_name(in, "a symbol");
  const oc_entry *function = oc_map_find(&in->functions, name, strlen(name));
  return function ? oc_graph_attr(pool(in), function->pointer) : oc_attr_string(pool(in), name);
}

static const oc_attr *list_attr(oc_mlir *in, const char *closing) {
  oc_attr_list list = {0};
  bool integers = true, reals = true;
  while (oc_mlir_more(in, list.count, closing)) {
    const oc_attr *item = oc_mlir_attr(in);
    integers &= item->kind == OC_ATTR_INTEGER;
    reals &= item->kind == OC_ATTR_REAL;
    *OC_PUSH(in->scratch, list) = item;
  }
  if (!integers && !reals) return oc_list_attr(pool(in), &list);
  int64_t *words = OC_NEW(in->scratch, int64_t, list.count); /* a real is copied as its bits */
  for (size_t i = 0; i < list.count; i++) words[i] = list.items[i]->integer;
  oc_attr_kind kind = integers ? OC_ATTR_INTEGERS : OC_ATTR_REALS;
  return oc_attr_intern(pool(in), &(oc_attr){kind, list.count, .integers = words});
}

/* array<i32: 1, 2> */
static const oc_attr *array_attr(oc_mlir *in) {
  oc_mlir_expect(in, "<");
  oc_mlir_type(in);
  oc_mlir_accept(in, ":");
  return list_attr(in, ">");
}

static const oc_attr *table_attr(oc_mlir *in) {
  oc_fields fields = {0};
  oc_mlir_dictionary(in, &fields);
  return oc_attr_table(pool(in), fields.items, fields.count);
}

static const oc_attr *dense_attr(oc_mlir *in) {
  const char *literal = in->at;
  oc_mlir_skip_group(in);
  oc_mlir_expect(in, ":");
  return oc_tensor_attr(pool(in), oc_mlir_dense(in, literal, oc_mlir_type(in)));
}

static const oc_attr *shape_attr(oc_mlir *in) {
  oc_mlir_expect(in, "<");
  oc_tensor shape = oc_mlir_shape(in);
  oc_mlir_expect(in, ">");
  return oc_tensor_attr(pool(in), oc_tensor_intern(pool(in), &shape));
}

/* #tf_type.func<@name, {attributes}> */
static const oc_attr *function_attr(oc_mlir *in) {
  oc_mlir inside = *in;
  oc_mlir_skip_group(in);
  oc_mlir_expect(&inside, "<");
  return symbol_attr(&inside);
}

/* Not looked into: a tensor if it has a type, as an elided constant has, else its name. */
static const oc_attr *opaque_attr(oc_mlir *in, const char *name) {
  if (oc_mlir_peek(in) == '[') oc_mlir_skip_group(in);
  if (oc_mlir_peek(in) == '<' || strcmp(name, "loc") == 0) oc_mlir_skip_group(in);
  const oc_tensor *type = optional_type(in);
  return type ? oc_tensor_attr(pool(in), type) : oc_attr_string(pool(in), name);
}

static const oc_attr *hash_attr(oc_mlir *in) {
  const char *start = in->at, *name = oc_mlir_word(in);
  if (strcmp(name, "#tf_type.shape") == 0 || strcmp(name, "#tf.shape") == 0) return shape_attr(in);
  if (strcmp(name, "#tf_type.func") == 0 || strcmp(name, "#tf.func") == 0) return function_attr(in);
  if (strchr(name, '.') || oc_mlir_peek(in) == '<') return opaque_attr(in, name);
  return oc_mlir_use_alias(in, start, name);
}

/* A tensor type is that tensor, and an element type the name of its dtype. */
static const oc_attr *type_attr(oc_mlir *in) {
  oc_mlir ahead = *in;
  const oc_tensor *type = oc_mlir_type(in);
  return oc_mlir_accept_word(&ahead, "tensor")
             ? oc_tensor_attr(pool(in), type)
             : oc_attr_string(pool(in), oc_dtype_about(type->dtype)->name);
}

static const oc_attr *keyword_attr(oc_mlir *in) {
  static const char *const opaque[] = {"dense_resource", "sparse",   "opaque",  "affine_map",
                                       "affine_set",     "distinct", "strided", "loc"};
  if (oc_mlir_accept_word(in, "true") || oc_mlir_accept_word(in, "unit"))
    return oc_boolean_attr(pool(in), true);
  if (oc_mlir_accept_word(in, "false")) return oc_boolean_attr(pool(in), false);
  if (oc_mlir_accept_word(in, "dense")) return dense_attr(in);
  if (oc_mlir_accept_word(in, "array")) return array_attr(in);
  for (size_t i = 0; i < OC_COUNT(opaque); i++)
    if (oc_mlir_accept_word(in, opaque[i])) return opaque_attr(in, opaque[i]);
  return type_attr(in);
}

static const oc_attr *any_attr(oc_mlir *in) {
  char c = oc_mlir_peek(in);
  if (c == '-' || (c >= '0' && c <= '9')) return number_attr(in);
  if (oc_mlir_accept(in, "[")) return list_attr(in, "]");
  switch (c) {
  case '"': return string_attr(in);
  case '@': return symbol_attr(in);
  case '{': return table_attr(in);
  case '#': return hash_attr(in);
  case ',':
  case '}':
  case ']': oc_mlir_unexpected(in, "an attribute's value");
  default: return keyword_attr(in);
  }
}

const oc_attr *oc_mlir_attr(oc_mlir *in) {
  oc_mlir_nest(in);
  const oc_attr *attr = any_attr(in);
  in->depth--;
  return attr;
}

void oc_mlir_dictionary(oc_mlir *in, oc_fields *into) {
  oc_mlir_expect(in, "{");
  for (size_t i = 0; oc_mlir_more(in, i, "}"); i++) {
    const char *name = oc_mlir_name(in, "an attribute's name");
    oc_add_field(pool(in), in->scratch, into, name,
                 oc_mlir_accept(in, "=") ? oc_mlir_attr(in) : oc_boolean_attr(pool(in), true));
  }
}

const oc_attr *oc_mlir_op_attrs(const oc_mlir *in, const oc_mlir_op *op, oc_fields *fields) {
  oc_mlir there = *in;
  for (size_t i = 0; i < op->dictionaries.count; i++) {
    there.at = op->dictionaries.items[i];
    oc_mlir_dictionary(&there, fields);
  }
  if (op->literal) {
    there.at = op->literal;
    oc_add_field(pool(in), in->scratch, fields, "value", oc_mlir_attr(&there));
  }
  return oc_table_or_null(pool(in), fields);
}
