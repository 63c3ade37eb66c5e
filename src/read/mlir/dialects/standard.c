#include "read/mlir/dialects/standard.h"

#include "read/mlir/attr.h"
#include "read/mlir/op.h"
#include "read/mlir/parts.h"
#include "read/mlir/text.h"
#include "read/mlir/type.h"

/* module @name attributes {...} { ops } */
static bool read_module(oc_mlir *in, oc_mlir_draft *draft) {
  if (oc_mlir_peek(in) == '@') oc_mlir_add_attr(in, draft->op, "sym_name", oc_mlir_symbol_name);
  if (oc_mlir_accept_word(in, "attributes")) oc_mlir_add_dictionary(in, draft->op);
  oc_mlir_add_region(in, draft->op, draft->entry);
  draft->ended = true;
  return true;
}

static const oc_mlir_form builtin_forms[] = {{.op = "module", .read_piece = read_module}, {0}};
const oc_mlir_dialect oc_mlir_builtin = {.name = "builtin", .forms = builtin_forms};

/* func private @name(arguments) -> (results) attributes {...} { ops } */
static bool read_function(oc_mlir *in, oc_mlir_draft *draft) {
  oc_mlir_op *op = draft->op;
  if (oc_mlir_peek(in) != '@') oc_mlir_add_attr(in, op, "sym_visibility", oc_mlir_untyped_attr);
  oc_mlir_add_attr(in, op, "sym_name", oc_mlir_symbol_name);
  oc_mlir_add_arguments(in, &draft->entry);
  if (oc_mlir_accept(in, "->")) {
    if (oc_mlir_peek(in) == '(')
      oc_mlir_skip_group(in);
    else
      oc_mlir_type(in);
  }
  if (oc_mlir_accept_word(in, "attributes")) oc_mlir_add_dictionary(in, op);
  if (oc_mlir_peek(in) == '{') oc_mlir_add_region(in, op, draft->entry);
  draft->ended = true;
  return true;
}

static const oc_mlir_form func_forms[] = {
    {.op = "func", .read_piece = read_function},
    {.op = "call", .clauses = {{"", "callee", NULL}}, .calls = true},
    {.op = "constant", .clauses = {{"", "value", NULL}}},
    {0},
};
const oc_mlir_dialect oc_mlir_func = {.name = "func", .forms = func_forms};

/* The type of a constant whose value is next. A number with no type has 64 bits. */
static const oc_tensor *constant_type(oc_mlir ahead, const oc_attr *value) {
  if (value->kind == OC_ATTR_TENSOR) {
    oc_tensor type = *value->tensor;
    type.value = NULL;
    return oc_tensor_intern(oc_mlir_pool(&ahead), &type);
  }
  oc_mlir_untyped_attr(&ahead);
  if (oc_mlir_accept(&ahead, ":")) return oc_mlir_type(&ahead);
  if (value->kind == OC_ATTR_BOOLEAN) return oc_mlir_scalar(&ahead, OC_BOOL);
  return oc_mlir_scalar(&ahead, value->kind == OC_ATTR_REAL ? OC_FLOAT64 : OC_INT64);
}

bool oc_mlir_read_constant(oc_mlir *in, oc_mlir_draft *draft) {
  if (oc_mlir_peek(in) == '{') oc_mlir_add_dictionary(in, draft->op);
  oc_mlir before = *in;
  const oc_attr *value = oc_mlir_attr(in);
  oc_mlir_set_attr(in, draft->op, "value", value);
  const oc_tensor *type = constant_type(before, value);
  *OC_PUSH(in->scratch, draft->types) = type;
  draft->has_result_types = true;
  draft->ended = true;
  return true;
}

/* The text gives the type of what is compared. */
static const oc_tensor *comparison_type(oc_mlir *in, const oc_mlir_draft *draft, size_t result) {
  (void)result;
  if (!draft->types.count) return NULL;
  const oc_tensor *compared = draft->types.items[0];
  oc_tensor type = {.dtype = OC_BOOL, .rank = compared->rank, .dims = compared->dims};
  return oc_tensor_intern(oc_mlir_pool(in), &type);
}

static const oc_mlir_form arith_forms[] = {
    {.op = "constant", .read_piece = oc_mlir_read_constant},
    {.op = "cmpi", .clauses = {{"", "predicate", NULL}}, .result_type = comparison_type},
    {.op = "cmpf", .clauses = {{"", "predicate", NULL}}, .result_type = comparison_type},
    {0},
};
const oc_mlir_dialect oc_mlir_arith = {.name = "arith", .forms = arith_forms};

/* `^block`, or `^block(%a, %b : types)` */
static void read_successor(oc_mlir *in, oc_mlir_op *op) {
  if (oc_mlir_peek(in) != '^') oc_mlir_unexpected(in, "a block such as ^bb1");
  oc_mlir_word(in);
  op->branches = true;
  if (!oc_mlir_accept(in, "(")) return;
  for (size_t i = 0; oc_mlir_more(in, i, ":"); i++) oc_mlir_add_operand(in, op);
  for (size_t i = 0; oc_mlir_more(in, i, ")"); i++) oc_mlir_type(in);
}

/* [default: successor, 7: successor] */
static bool read_cases(oc_mlir *in, oc_mlir_draft *draft) {
  if (!oc_mlir_accept(in, "[")) return false;
  OC_LIST(int64_t) values = {0};
  for (size_t i = 0; oc_mlir_more(in, i, "]"); i++) {
    if (!oc_mlir_accept_word(in, "default")) {
      int64_t value = oc_mlir_integer(in);
      *OC_PUSH(in->scratch, values) = value;
    }
    oc_mlir_expect(in, ":");
    read_successor(in, draft->op);
  }
  const oc_attr *list = oc_integers_attr(oc_mlir_pool(in), values.items, values.count);
  oc_mlir_set_attr(in, draft->op, "case_values", list);
  return true;
}

static const oc_mlir_form cf_forms[] = {
    {.op = "assert", .clauses = {{"", "msg", NULL}}},
    {.op = "switch", .read_piece = read_cases},
    {0},
};
const oc_mlir_dialect oc_mlir_cf = {.name = "cf", .forms = cf_forms};

static const oc_mlir_form scf_forms[] = {
    {.op = "for", .words = " to step iter_args "},
    {.op = "if", .words = " else "},
    {.op = "while", .words = " do "},
    {0},
};
const oc_mlir_dialect oc_mlir_scf = {.name = "scf", .forms = scf_forms};

/* The text gives the type of the tensor. */
static const oc_tensor *element_type(oc_mlir *in, const oc_mlir_draft *draft, size_t result) {
  (void)result;
  return draft->types.count ? oc_mlir_scalar(in, draft->types.items[0]->dtype) : NULL;
}

static const oc_mlir_form tensor_forms[] = {{.op = "extract", .result_type = element_type}, {0}};
const oc_mlir_dialect oc_mlir_tensor = {.name = "tensor", .forms = tensor_forms};

/* `uniform<i8:f32, 0.5>` has the dtype that it is stored in. */
static oc_tensor read_quantized_type(oc_mlir *in, const char *mnemonic) {
  (void)mnemonic;
  oc_mlir inside = *in;
  oc_mlir_skip_group(in);
  oc_mlir_expect(&inside, "<");
  return (oc_tensor){.dtype = oc_mlir_dtype(in, oc_mlir_word(&inside))};
}

const oc_mlir_dialect oc_mlir_quant = {.name = "quant", .read_type = read_quantized_type};
