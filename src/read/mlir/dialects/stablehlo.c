#include "read/mlir/dialects/stablehlo.h"

#include "read/mlir/attr.h"
#include "read/mlir/dense.h"
#include "read/mlir/dialects/convolution.h"
#include "read/mlir/dialects/standard.h"
#include "read/mlir/op.h"
#include "read/mlir/parts.h"
#include "read/mlir/text.h"
#include "read/mlir/type.h"

#include <string.h>

/* `[0] x [1]`: axes of the left operand and of the right one. */
static const oc_attr *read_axis_pairs(oc_mlir *in, const char *left, const char *right) {
  oc_fields fields = {0};
  oc_mlir_add_field(in, &fields, left, oc_mlir_untyped_attr(in));
  oc_mlir_expect(in, "x");
  oc_mlir_add_field(in, &fields, right, oc_mlir_untyped_attr(in));
  return oc_mlir_table(in, &fields);
}

static const oc_attr *read_batching(oc_mlir *in) {
  return read_axis_pairs(in, "lhs_batching_dimensions", "rhs_batching_dimensions");
}

static const oc_attr *read_contracting(oc_mlir *in) {
  return read_axis_pairs(in, "lhs_contracting_dimensions", "rhs_contracting_dimensions");
}

static void add_item(const oc_mlir *in, oc_attr_list *list, int64_t item) {
  const oc_attr *attr = oc_integer_attr(oc_mlir_pool(in), item);
  *OC_PUSH(in->scratch, *list) = attr;
}

/* [start:limit, start:limit:stride] */
static const oc_attr *read_ranges(oc_mlir *in) {
  oc_attr_list starts = {0};
  oc_attr_list limits = {0};
  oc_attr_list strides = {0};
  oc_mlir_expect(in, "[");
  while (oc_mlir_more(in, starts.count, "]")) {
    add_item(in, &starts, oc_mlir_integer(in));
    oc_mlir_expect(in, ":");
    add_item(in, &limits, oc_mlir_integer(in));
    add_item(in, &strides, oc_mlir_accept(in, ":") ? oc_mlir_integer(in) : 1);
  }
  oc_fields fields = {0};
  oc_mlir_add_field(in, &fields, "start_indices", oc_mlir_list(in, &starts));
  oc_mlir_add_field(in, &fields, "limit_indices", oc_mlir_list(in, &limits));
  oc_mlir_add_field(in, &fields, "strides", oc_mlir_list(in, &strides));
  return oc_mlir_table(in, &fields);
}

/* [1] */
static const oc_attr *read_index(oc_mlir *in) {
  oc_mlir_expect(in, "[");
  int64_t index = oc_mlir_integer(in);
  oc_mlir_expect(in, "]");
  return oc_integer_attr(oc_mlir_pool(in), index);
}

/* e5m10 */
static const oc_attr *read_float_format(oc_mlir *in) {
  oc_fields fields = {0};
  oc_mlir_expect(in, "e");
  oc_mlir_add_field(in, &fields, "exponent_bits", oc_mlir_untyped_attr(in));
  oc_mlir_expect(in, "m");
  oc_mlir_add_field(in, &fields, "mantissa_bits", oc_mlir_untyped_attr(in));
  return oc_mlir_table(in, &fields);
}

/* `(%a init: %x), (%b init: %y)` are the operands a, b, x, y. */
static void read_reduced_operands(oc_mlir *in, oc_mlir_op *op) {
  oc_mlir_op initial = {.at = op->at};
  do {
    oc_mlir_expect(in, "(");
    oc_mlir_add_operand(in, op);
    oc_mlir_expect_word(in, "init");
    oc_mlir_expect(in, ":");
    oc_mlir_add_operand(in, &initial);
    oc_mlir_expect(in, ")");
  } while (oc_mlir_accept(in, ","));
  for (size_t i = 0; i < initial.operands.count; i++)
    *OC_PUSH(in->scratch, op->operands) = initial.operands.items[i];
}

/* `(%a: type, %x: type) (%b: type, %y: type) { ops }` has the arguments a, b, x, y. */
static void read_reducer(oc_mlir *in, oc_mlir_op *op) {
  oc_mlir_block pairs = {0};
  while (oc_mlir_peek(in) == '(') oc_mlir_add_arguments(in, &pairs);
  oc_mlir_block entry = {0};
  for (size_t side = 0; side < 2; side++)
    for (size_t i = side; i < pairs.arguments.count; i += 2)
      *OC_PUSH(in->scratch, entry.arguments) = pairs.arguments.items[i];
  oc_mlir_add_region(in, op, entry);
}

static bool read_reduce(oc_mlir *in, oc_mlir_draft *draft) {
  if (oc_mlir_peek(in) == '(')
    read_reduced_operands(in, draft->op);
  else if (oc_mlir_accept_word(in, "reducer"))
    read_reducer(in, draft->op);
  else
    return false;
  return true;
}

/* Only the ops whose short form has attributes or odd syntax need a row. */
static const oc_mlir_form stablehlo_forms[] = {
    {.op = "broadcast", .clauses = {{"sizes", "broadcast_sizes", NULL}}},
    {.op = "broadcast_in_dim", .clauses = {{"dims", "broadcast_dimensions", NULL}}},
    {.op = "compare", .clauses = {{"", "comparison_direction", NULL}, {"", "compare_type", NULL}}},
    {.op = "composite", .clauses = {{"", "name", NULL}}},
    {.op = "concatenate", .clauses = {{"dim", "dimension", NULL}}},
    {.op = "constant", .read_piece = oc_mlir_read_constant},
    {.op = "convolution",
     .clauses = {{"dim_numbers", NULL, oc_mlir_convolution_layouts},
                 {"window", NULL, oc_mlir_convolution_window}}},
    {.op = "custom_call", .clauses = {{"", "call_target_name", oc_mlir_symbol_name}}},
    {.op = "dot", .clauses = {{"precision", "precision_config", NULL}}},
    {.op = "dot_general",
     .clauses = {{"batching_dims", NULL, read_batching},
                 {"contracting_dims", NULL, read_contracting},
                 {"precision", "precision_config", NULL},
                 {"algorithm", "algorithm", oc_mlir_parameters}}},
    {.op = "dynamic_broadcast_in_dim", .clauses = {{"dims", "broadcast_dimensions", NULL}}},
    {.op = "dynamic_iota", .clauses = {{"dim", "iota_dimension", NULL}}},
    {.op = "dynamic_slice", .clauses = {{"sizes", "slice_sizes", NULL}}},
    {.op = "einsum", .clauses = {{"config", "einsum_config", NULL}}},
    {.op = "fft", .clauses = {{"type", "fft_type", NULL}, {"length", "fft_length", NULL}}},
    {.op = "get_dimension_size", .clauses = {{"dim", "dimension", NULL}}},
    {.op = "get_tuple_element", .clauses = {{"", "index", read_index}}},
    {.op = "iota", .clauses = {{"dim", "iota_dimension", NULL}}},
    {.op = "pad",
     .clauses = {{"low", "edge_padding_low", NULL},
                 {"high", "edge_padding_high", NULL},
                 {"interior", "interior_padding", NULL}}},
    {.op = "reduce",
     .clauses = {{"applies", "applies", NULL}},
     .words = " across ",
     .read_piece = read_reduce},
    {.op = "reduce_precision", .clauses = {{"format", NULL, read_float_format}}},
    {.op = "reverse", .clauses = {{"dims", "dimensions", NULL}}},
    {.op = "rng", .clauses = {{"distribution", "rng_distribution", NULL}}},
    {.op = "rng_bit_generator", .clauses = {{"algorithm", "rng_algorithm", NULL}}},
    {.op = "set_dimension_size", .clauses = {{"dim", "dimension", NULL}}},
    {.op = "slice", .clauses = {{"", NULL, read_ranges}}},
    {.op = "transpose", .clauses = {{"dims", "permutation", NULL}}},
    {.op = "unary_einsum", .clauses = {{"config", "einsum_config", NULL}}},
    {.op = "while", .words = " cond do "},
    {0},
};

static const oc_mlir_form chlo_forms[] = {
    {.op = "constant", .read_piece = oc_mlir_read_constant},
    {.op = "scan", .words = " inits "},
    {0},
};

/* conv<[b, f]x[i, o]->[b, f]> */
static const oc_attr *read_layouts(oc_mlir *in) {
  oc_mlir_expect(in, "<");
  const oc_attr *layouts = oc_mlir_convolution_layouts(in);
  oc_mlir_expect(in, ">");
  return layouts;
}

/* `<precision HIGH>` or `<TOLERANCE>` is its last word. NULL if something else is next. */
static const oc_attr *read_enumeration(oc_mlir *in) {
  oc_mlir ahead = *in;
  oc_mlir_expect(&ahead, "<");
  const char *word = NULL;
  while (oc_mlir_starts_word(oc_mlir_peek(&ahead))) word = oc_mlir_word(&ahead);
  if (!word || !oc_mlir_accept(&ahead, ">")) return NULL;
  *in = ahead;
  return oc_attr_string(oc_mlir_pool(in), word);
}

static bool has_parameters(oc_mlir ahead) {
  oc_mlir_expect(&ahead, "<");
  oc_mlir_word(&ahead);
  return oc_mlir_peek(&ahead) == '=' || oc_mlir_peek(&ahead) == '>';
}

static const oc_attr *read_attr(oc_mlir *in, const char *mnemonic) {
  if (!oc_mlir_touches(in, '<')) return NULL;
  if (strcmp(mnemonic, "conv") == 0) return read_layouts(in);
  const oc_attr *enumeration = read_enumeration(in);
  if (enumeration) return enumeration;
  return has_parameters(*in) ? oc_mlir_parameters(in) : NULL;
}

/* A future holds the results of an asynchronous op. A token orders effects, and holds nothing. */
static oc_tensor read_type(oc_mlir *in, const char *mnemonic) {
  return oc_mlir_handle(in, strcmp(mnemonic, "token") == 0 ? OC_RESOURCE : OC_SEQUENCE);
}

static void unpack_dimension_numbers(const oc_mlir *in, oc_fields *attrs) {
  oc_fields unpacked = {0};
  for (size_t i = 0; i < attrs->count; i++) {
    oc_field field = attrs->items[i];
    if (field.value->kind == OC_ATTR_TABLE && strstr(field.name, "dimension_numbers"))
      oc_mlir_add_fields(in, &unpacked, field.value);
    else
      *OC_PUSH(in->scratch, unpacked) = field;
  }
  *attrs = unpacked;
}

/* Only its type says what a `reshape` or a `convert` makes, and rules see no declared types. */
static void add_result_types(const oc_mlir *in, const oc_node *node, oc_fields *attrs) {
  oc_attr_list types = {0};
  for (size_t i = 0; i < node->output_count; i++) {
    const oc_attr *type = oc_tensor_attr(oc_mlir_pool(in), node->declared[i].tensor);
    *OC_PUSH(in->scratch, types) = type;
  }
  if (types.count) oc_mlir_add_field(in, attrs, "result_types", oc_mlir_list(in, &types));
}

static void complete_attrs(const oc_mlir *in, const oc_mlir_op *op, const oc_node *node,
                           oc_fields *attrs) {
  unpack_dimension_numbers(in, attrs);
  add_result_types(in, node, attrs);
  bool is_constant = op->form->read_piece == oc_mlir_read_constant;
  if (is_constant && oc_mlir_is_splat(in, op->at))
    oc_mlir_add_field(in, attrs, "is_splat", oc_boolean_attr(oc_mlir_pool(in), true));
}

const oc_mlir_dialect oc_mlir_stablehlo = {.name = "stablehlo",
                                           .forms = stablehlo_forms,
                                           .read_attr = read_attr,
                                           .read_type = read_type,
                                           .complete_attrs = complete_attrs};

const oc_mlir_dialect oc_mlir_chlo = {
    .name = "chlo", .forms = chlo_forms, .read_attr = read_attr, .complete_attrs = complete_attrs};
