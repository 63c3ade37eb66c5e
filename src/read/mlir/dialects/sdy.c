#include "read/mlir/dialects/sdy.h"

#include "read/mlir/attr.h"
#include "read/mlir/dialects/standard.h"
#include "read/mlir/parts.h"
#include "read/mlir/text.h"

#include <string.h>

/* `"x"`, `"x":(1)2`, or in a mesh `"x"=2` */
static const oc_attr *read_axis(oc_mlir *in) {
  oc_fields fields = {0};
  oc_mlir_add_field(in, &fields, "name", oc_mlir_untyped_attr(in));
  bool is_part = oc_mlir_accept(in, ":(");
  if (is_part) {
    oc_mlir_add_field(in, &fields, "pre_size", oc_mlir_untyped_attr(in));
    oc_mlir_expect(in, ")");
  }
  if (is_part || oc_mlir_accept(in, "="))
    oc_mlir_add_field(in, &fields, "size", oc_mlir_untyped_attr(in));
  return oc_mlir_table(in, &fields);
}

/* {"x", "y", ?}p1, where the question mark and the priority only guide the compiler. */
static const oc_attr *read_axes(oc_mlir *in) {
  oc_attr_list axes = {0};
  oc_mlir_expect(in, "{");
  for (size_t i = 0; oc_mlir_more(in, i, "}"); i++) {
    if (oc_mlir_accept(in, "?")) continue;
    const oc_attr *axis = read_axis(in);
    *OC_PUSH(in->scratch, axes) = axis;
  }
  if (oc_mlir_touches(in, 'p')) oc_mlir_word(in);
  return oc_mlir_list(in, &axes);
}

/* [{"x"}, {}] */
static const oc_attr *read_axes_by_dim(oc_mlir *in) {
  oc_mlir_expect(in, "[");
  return oc_mlir_list_of(in, read_axes, "]");
}

/* {"x"}: 0->1 */
static const oc_attr *read_move(oc_mlir *in) {
  oc_fields fields = {0};
  oc_mlir_add_field(in, &fields, "axes", read_axes(in));
  oc_mlir_expect(in, ":");
  oc_mlir_add_field(in, &fields, "src_dim", oc_mlir_untyped_attr(in));
  oc_mlir_expect(in, "->");
  oc_mlir_add_field(in, &fields, "tgt_dim", oc_mlir_untyped_attr(in));
  return oc_mlir_table(in, &fields);
}

static const oc_attr *read_moves(oc_mlir *in) {
  oc_mlir_expect(in, "[");
  return oc_mlir_list_of(in, read_move, "]");
}

/* `, name=value` any number of times, and the closing `>`. */
static const oc_attr *finish_table(oc_mlir *in, oc_fields *fields) {
  while (oc_mlir_more(in, fields->count, ">")) {
    const char *name = oc_mlir_name(in, "a name");
    oc_mlir_expect(in, "=");
    if (oc_mlir_starts_word(oc_mlir_peek(in))) /* as in unreduced=max{"x"} */
      oc_mlir_add_field(in, fields, "reduction_op", oc_mlir_untyped_attr(in));
    const oc_attr *value = oc_mlir_peek(in) == '{' ? read_axes(in) : oc_mlir_untyped_attr(in);
    oc_mlir_add_field(in, fields, name, value);
  }
  return oc_mlir_table(in, fields);
}

/* <["x"=2, "y"=4], device_ids=[...]> */
static const oc_attr *read_mesh(oc_mlir *in) {
  oc_fields fields = {0};
  oc_mlir_expect(in, "<");
  if (oc_mlir_accept(in, "["))
    oc_mlir_add_field(in, &fields, "axes", oc_mlir_list_of(in, read_axis, "]"));
  return finish_table(in, &fields);
}

/* <@mesh, [{"x"}, {}], replicated={"y"}> */
static const oc_attr *read_sharding(oc_mlir *in) {
  oc_fields fields = {0};
  oc_mlir_expect(in, "<");
  const oc_attr *mesh = oc_mlir_accept_word(in, "mesh") ? read_mesh(in) : oc_mlir_symbol(in);
  oc_mlir_add_field(in, &fields, "mesh", mesh);
  oc_mlir_expect(in, ",");
  oc_mlir_add_field(in, &fields, "dims", read_axes_by_dim(in));
  return finish_table(in, &fields);
}

static const oc_attr *read_shardings(oc_mlir *in) {
  oc_mlir_expect(in, "[");
  return oc_mlir_list_of(in, read_sharding, "]");
}

static const oc_attr *in_angle_brackets(oc_mlir *in, oc_mlir_attr_reader *read) {
  oc_mlir_expect(in, "<");
  const oc_attr *value = read(in);
  oc_mlir_expect(in, ">");
  return value;
}

static const oc_attr *read_name(oc_mlir *in) { return in_angle_brackets(in, oc_mlir_attr); }

/* The attributes that are written `#sdy<kind value>`. */
static const struct {
  const char *kind;
  oc_mlir_attr_reader *read;
} list_kinds[] = {
    {"manual_axes", read_axes},
    {"axis_ref_list", read_axes},
    {"list_of_axis_ref_lists", read_axes_by_dim},
    {"all_to_all_param_list", read_moves},
};

static const oc_attr *read_list(oc_mlir *in) {
  oc_mlir ahead = *in;
  oc_mlir_expect(&ahead, "<");
  for (size_t i = 0; i < OC_COUNT(list_kinds); i++) {
    if (!oc_mlir_accept_word(&ahead, list_kinds[i].kind)) continue;
    *in = ahead;
    const oc_attr *list = list_kinds[i].read(in);
    oc_mlir_expect(in, ">");
    return list;
  }
  return NULL;
}

static const oc_attr *read_attr(oc_mlir *in, const char *mnemonic) {
  if (strcmp(mnemonic, "mesh") == 0) return read_mesh(in);
  if (strcmp(mnemonic, "sharding") == 0) return read_sharding(in);
  if (strcmp(mnemonic, "sharding_per_value") == 0) return in_angle_brackets(in, read_shardings);
  return *mnemonic ? NULL : read_list(in);
}

/* `(%a: type)` before the region, which the operands `(%a)` must not be taken for. */
static bool read_region_arguments(oc_mlir *in, oc_mlir_draft *draft) {
  oc_mlir ahead = *in;
  if (!oc_mlir_accept(&ahead, "(") || oc_mlir_peek(&ahead) != '%') return false;
  oc_mlir_word(&ahead);
  if (oc_mlir_peek(&ahead) != ':') return false;
  oc_mlir_add_arguments(in, &draft->entry);
  return true;
}

// clang-format off
#define OUT_SHARDING {"out_sharding", "out_sharding", read_sharding}
#define IN_SHARDINGS {"in_shardings", "in_shardings", read_shardings}
#define OUT_SHARDINGS {"out_shardings", "out_shardings", read_shardings}
#define MAX {"max", "is_max", oc_mlir_flag}
#define MIN {"min", "is_min", oc_mlir_flag}
// clang-format on

static const oc_mlir_form forms[] = {
    {.op = "all_gather", .clauses = {{"", "gathering_axes", read_axes_by_dim}, OUT_SHARDING}},
    {.op = "all_reduce", .clauses = {{"", "reduction_axes", read_axes}, OUT_SHARDING, MAX, MIN}},
    {.op = "all_slice", .clauses = {{"", "slicing_axes", read_axes_by_dim}, OUT_SHARDING}},
    {.op = "all_to_all", .clauses = {{"", "params", read_moves}, OUT_SHARDING}},
    {.op = "collective_permute", .clauses = {OUT_SHARDING}},
    {.op = "constant", .read_piece = oc_mlir_read_constant},
    {.op = "data_flow_edge", .clauses = {{"sharding", "sharding", read_sharding}}},
    {.op = "manual_computation",
     .clauses = {IN_SHARDINGS, OUT_SHARDINGS, {"manual_axes", "manual_axes", read_axes}},
     .read_piece = read_region_arguments},
    {.op = "mesh",
     .clauses = {{"", "sym_name", oc_mlir_symbol_name}, {"", "mesh", read_mesh}},
     .defines = "mesh"},
    {.op = "named_computation",
     .clauses = {{"", "name", read_name}, IN_SHARDINGS, OUT_SHARDINGS},
     .read_piece = read_region_arguments},
    {.op = "reduce_scatter",
     .clauses = {{"", "reduce_scatter_axes", read_axes_by_dim}, OUT_SHARDING, MAX, MIN}},
    {.op = "replicated_to_unreduced", .clauses = {{"", "axes", read_axes}, OUT_SHARDING}},
    {.op = "reshard", .clauses = {{"", "sharding", read_sharding}}},
    {.op = "sharded_to_unreduced", .clauses = {{"", "axes", read_axes_by_dim}, OUT_SHARDING}},
    {.op = "sharding_constraint", .clauses = {{"", "sharding", read_sharding}}},
    {0},
};

const oc_mlir_dialect oc_mlir_sdy = {.name = "sdy", .forms = forms, .read_attr = read_attr};
