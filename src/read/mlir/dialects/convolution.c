#include "read/mlir/dialects/convolution.h"

#include "read/mlir/attr.h"
#include "read/mlir/text.h"

typedef struct named {
  const char *written, *attr;
} named;

enum { LETTERS = 2 };

typedef struct layout {
  named letters[LETTERS];
  const char *spatial_attr;
} layout;

static const layout input = {{{"b", "input_batch_dimension"}, {"f", "input_feature_dimension"}},
                             "input_spatial_dimensions"};
static const layout kernel = {
    {{"i", "kernel_input_feature_dimension"}, {"o", "kernel_output_feature_dimension"}},
    "kernel_spatial_dimensions"};
static const layout output = {{{"b", "output_batch_dimension"}, {"f", "output_feature_dimension"}},
                              "output_spatial_dimensions"};

static bool accept_letter(oc_mlir *in, oc_fields *fields, const layout *operand, size_t axis) {
  for (size_t i = 0; i < LETTERS; i++) {
    if (!oc_mlir_accept_word(in, operand->letters[i].written)) continue;
    const oc_attr *value = oc_integer_attr(oc_mlir_pool(in), (int64_t)axis);
    oc_mlir_add_field(in, fields, operand->letters[i].attr, value);
    return true;
  }
  return false;
}

/* A number says which of the spatial dims an axis is. */
static void read_layout(oc_mlir *in, oc_fields *fields, const layout *operand) {
  int64_t axes[OC_MAX_RANK] = {0};
  size_t spatial_count = 0;
  oc_mlir_expect(in, "[");
  for (size_t axis = 0; oc_mlir_more(in, axis, "]"); axis++) {
    if (accept_letter(in, fields, operand, axis)) continue;
    const char *start = in->at;
    int64_t number = oc_mlir_integer(in);
    if (number < 0 || number >= OC_MAX_RANK || spatial_count == OC_MAX_RANK)
      oc_mlir_fail(in, start, "spatial dims from 0 to %d expected", OC_MAX_RANK - 1);
    axes[number] = (int64_t)axis;
    spatial_count++;
  }
  const oc_attr *spatial = oc_integers_attr(oc_mlir_pool(in), axes, spatial_count);
  oc_mlir_add_field(in, fields, operand->spatial_attr, spatial);
}

const oc_attr *oc_mlir_convolution_layouts(oc_mlir *in) {
  oc_fields fields = {0};
  read_layout(in, &fields, &input);
  oc_mlir_expect(in, "x");
  read_layout(in, &fields, &kernel);
  oc_mlir_expect(in, "->");
  read_layout(in, &fields, &output);
  return oc_mlir_table(in, &fields);
}

static const named window_fields[] = {
    {"stride", "window_strides"},   {"pad", "padding"},
    {"lhs_dilate", "lhs_dilation"}, {"rhs_dilate", "rhs_dilation"},
    {"reverse", "window_reversal"},
};

const oc_attr *oc_mlir_convolution_window(oc_mlir *in) {
  oc_fields fields = {0};
  oc_mlir_add_fields(in, &fields, oc_mlir_dictionary(in));
  for (size_t i = 0; i < OC_COUNT(window_fields); i++) {
    oc_field *field = oc_mlir_find_field(&fields, window_fields[i].written);
    if (field) field->name = oc_intern_string(oc_mlir_pool(in), window_fields[i].attr);
  }
  return oc_mlir_table(in, &fields);
}
