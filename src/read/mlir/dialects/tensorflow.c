#include "read/mlir/dialects/tensorflow.h"

#include "read/mlir/attr.h"
#include "read/mlir/op.h"
#include "read/mlir/text.h"
#include "read/mlir/type.h"

#include <string.h>

/* shape<2x?> */
static const oc_attr *read_shape(oc_mlir *in) {
  oc_mlir_expect(in, "<");
  oc_tensor shape = oc_mlir_shape(in);
  oc_mlir_expect(in, ">");
  return oc_draft_attr(oc_mlir_pool(in), shape);
}

/* func<@name, {attributes}> */
static const oc_attr *read_function(oc_mlir *in) {
  oc_mlir inside = *in;
  oc_mlir_skip_group(in);
  oc_mlir_expect(&inside, "<");
  return oc_mlir_symbol(&inside);
}

static const oc_attr *read_attr(oc_mlir *in, const char *mnemonic) {
  if (strcmp(mnemonic, "shape") == 0) return read_shape(in);
  if (strcmp(mnemonic, "func") == 0) return read_function(in);
  return NULL;
}

/* A string, a quantized integer, a reference, or a handle with what it holds. */
static oc_tensor read_type(oc_mlir *in, const char *mnemonic) {
  return oc_mlir_handle(in, oc_mlir_dtype(in, mnemonic));
}

typedef enum derivation { RESULT_DTYPE, RESULT_COUNT, HELD_DTYPE, HELD_SHAPE } derivation;

/* Attributes that a GraphDef states, and that MLIR leaves to the op's types. */
static const struct {
  const char *op, *attr;
  derivation from;
} derived[] = {
    {"Const", "dtype", RESULT_DTYPE},     {"Placeholder", "dtype", RESULT_DTYPE},
    {"Cast", "DstT", RESULT_DTYPE},       {"Shape", "out_type", RESULT_DTYPE},
    {"ShapeN", "out_type", RESULT_DTYPE}, {"Size", "out_type", RESULT_DTYPE},
    {"Split", "num_split", RESULT_COUNT}, {"SplitV", "num_split", RESULT_COUNT},
    {"Unpack", "num", RESULT_COUNT},      {"DynamicPartition", "num_partitions", RESULT_COUNT},
    {"VarHandleOp", "dtype", HELD_DTYPE}, {"VarHandleOp", "shape", HELD_SHAPE},
};

static const oc_attr *derive(oc_pool *pool, const oc_node *node, derivation from) {
  const oc_tensor *unknown = oc_tensor_unknown(pool);
  const oc_tensor *result = node->output_count ? node->declared[0].tensor : unknown;
  const oc_tensor *held = result->held_count ? result->held[0] : unknown;
  switch (from) {
  case RESULT_COUNT: return oc_integer_attr(pool, node->output_count);
  case RESULT_DTYPE: return oc_dtype_attr(pool, result->dtype);
  case HELD_DTYPE: return oc_dtype_attr(pool, held->dtype);
  case HELD_SHAPE: break;
  }
  return oc_draft_attr(pool, (oc_tensor){.rank = held->rank, .dims = held->dims});
}

static void add_derived_attrs(const oc_mlir *in, const oc_mlir_op *op, const oc_node *node,
                              oc_fields *attrs) {
  for (size_t i = 0; i < OC_COUNT(derived); i++) {
    if (strcmp(oc_mlir_mnemonic(op->name), derived[i].op) != 0) continue;
    if (oc_mlir_find_field(attrs, derived[i].attr)) continue;
    oc_mlir_add_field(in, attrs, derived[i].attr, derive(oc_mlir_pool(in), node, derived[i].from));
  }
}

/* Older files have the types and attributes in `tf` too. */
const oc_mlir_dialect oc_mlir_tf = {.name = "tf",
                                    .read_attr = read_attr,
                                    .read_type = read_type,
                                    .complete_attrs = add_derived_attrs};
const oc_mlir_dialect oc_mlir_tf_type = {
    .name = "tf_type", .read_attr = read_attr, .read_type = read_type};

/* A control or a token is no tensor. */
static oc_tensor read_control_type(oc_mlir *in, const char *mnemonic) {
  (void)in, (void)mnemonic;
  return (oc_tensor){.absent = true};
}

/* The last result is a control, and the others have the type of the first operand. */
static const oc_tensor *data_then_control(oc_mlir *in, const oc_mlir_draft *draft, size_t result) {
  if (result + 1 == draft->op->results.count) return oc_tensor_absent(oc_mlir_pool(in));
  return draft->types.count ? draft->types.items[0] : NULL;
}

static const oc_tensor *merge_type(oc_mlir *in, const oc_mlir_draft *draft, size_t result) {
  bool is_index = result == 1 && draft->op->results.count > 2;
  return is_index ? oc_mlir_scalar(in, OC_INT32) : data_then_control(in, draft, result);
}

static const oc_tensor *source_type(oc_mlir *in, const oc_mlir_draft *draft, size_t result) {
  bool is_token = result == 1;
  return is_token ? oc_tensor_absent(oc_mlir_pool(in)) : data_then_control(in, draft, result);
}

static const oc_tensor *type_of_region(oc_mlir *in, const oc_mlir_draft *draft, size_t result) {
  (void)in, (void)draft, (void)result;
  return NULL;
}

/* The first braces are the region, even if they are empty. */
static bool read_region(oc_mlir *in, oc_mlir_draft *draft) {
  if (oc_mlir_peek(in) != '{' || draft->op->regions.count) return false;
  oc_mlir_add_region(in, draft->op, draft->entry);
  return true;
}

/* An island that `wraps` one op is that op, with a control result. */
static bool read_island(oc_mlir *in, oc_mlir_draft *draft) {
  if (!oc_mlir_accept_word(in, "wraps")) return read_region(in, draft);
  oc_mlir_generic_form(in, draft->op, &draft->types);
  *OC_PUSH(in->scratch, draft->types) = oc_tensor_absent(oc_mlir_pool(in));
  draft->has_result_types = true;
  draft->ended = true;
  return true;
}

static const oc_mlir_form executor_forms[] = {
    {.op = "graph",
     .read_piece = read_region,
     .result_type = type_of_region,
     .runs_only_fetched = true},
    {.op = "island", .read_piece = read_island},
    {.op = "Switch", .same_as = "Switch"},
    {.op = "_SwitchN", .same_as = "_SwitchN", .clauses = {{"of", "num_outs", NULL}}},
    {.op = "Merge", .same_as = "Merge", .result_type = merge_type},
    {.op = "Enter",
     .same_as = "Enter",
     .clauses = {{"frame", "frame_name", NULL},
                 {"parallel_iterations", "parallel_iterations", NULL},
                 {"constant", "is_constant", oc_mlir_flag}}},
    {.op = "Exit", .same_as = "Exit"},
    {.op = "LoopCond", .same_as = "LoopCond"},
    {.op = "ControlTrigger", .same_as = "ControlTrigger"},
    {.op = "NextIteration.Source", .same_as = "NextIteration", .result_type = source_type},
    {.op = "NextIteration.Sink", .feeds_loop = true},
    {0},
};
const oc_mlir_dialect oc_mlir_tf_executor = {.name = "tf_executor",
                                             .forms = executor_forms,
                                             .result_type = data_then_control,
                                             .read_type = read_control_type};

/* `[%a, %b] as %each` */
static bool read_replicated_argument(oc_mlir *in, oc_mlir_draft *draft) {
  if (!oc_mlir_accept_word(in, "as")) return false;
  const char *name = oc_mlir_word(in);
  OC_PUSH(in->scratch, draft->entry.arguments)->name = name;
  return true;
}

static const oc_mlir_form device_forms[] = {
    {.op = "replicate", .read_piece = read_replicated_argument},
    {0},
};
const oc_mlir_dialect oc_mlir_tf_device = {.name = "tf_device", .forms = device_forms};
