#include "read/onnx/tensor.h"

#include "read/common/values.h"
#include "read/onnx/dtypes.h"

#include <stdlib.h>
#include <string.h>

static const char *external_entry(const OcOnnx__TensorProto *proto, const char *key) {
  for (size_t i = 0; i < proto->n_external_data; i++)
    if (strcmp(oc_or_empty(proto->external_data[i]->key), key) == 0)
      return oc_or_empty(proto->external_data[i]->value);
  return "";
}

/* No bytes if the file is missing. */
static oc_bytes_view external_bytes(oc_onnx *reader, oc_arena *arena,
                                    const OcOnnx__TensorProto *proto, size_t size) {
  uint8_t *bytes = OC_NEW(arena, uint8_t, size);
  const char *location = external_entry(proto, "location");
  int64_t offset = strtoll(external_entry(proto, "offset"), NULL, 10);
  bool found = oc_external_read(bytes, &reader->external, location, offset, size);
  return (oc_bytes_view){bytes, found ? size : 0};
}

/* Each of int32_data holds the bits of one element, or one byte of packed ones of 2 or 4 bits. */
static oc_bytes_view packed_bytes(oc_arena *arena, const OcOnnx__TensorProto *proto) {
  uint8_t *bytes = OC_NEW(arena, uint8_t, proto->n_int32_data);
  for (size_t i = 0; i < proto->n_int32_data; i++) bytes[i] = (uint8_t)proto->int32_data[i];
  return (oc_bytes_view){bytes, proto->n_int32_data};
}

/* False if none of the typed lists has `count` elements. */
static bool listed_element(oc_element *out, const OcOnnx__TensorProto *proto, oc_dtype dtype,
                           size_t count, size_t i) {
  if (dtype == OC_FLOAT32 && proto->n_float_data == count)
    *out = oc_real_element(proto->float_data[i]);
  else if (dtype == OC_FLOAT64 && proto->n_double_data == count)
    *out = oc_real_element(proto->double_data[i]);
  else if (proto->n_int64_data == count)
    *out = oc_element_from_bits(dtype, (uint64_t)proto->int64_data[i]);
  else if (proto->n_int32_data == count)
    *out = oc_element_from_bits(dtype, (uint64_t)proto->int32_data[i]);
  else if (proto->n_uint64_data == count)
    *out = oc_element_from_bits(dtype, proto->uint64_data[i]);
  else
    return false;
  return true;
}

static const oc_element *listed_value(oc_arena *arena, const OcOnnx__TensorProto *proto,
                                      oc_dtype dtype, size_t count) {
  oc_element *value = OC_NEW(arena, oc_element, count);
  for (size_t i = 0; i < count; i++)
    if (!listed_element(&value[i], proto, dtype, count, i)) return NULL;
  return value;
}

/* NULL where the elements are missing, as in a model that was stripped of its weights. */
static const oc_element *value_of(oc_onnx *reader, oc_arena *arena,
                                  const OcOnnx__TensorProto *proto, oc_dtype dtype, size_t count) {
  int width = oc_dtype_about(dtype)->bits;
  oc_bytes_view bytes = {proto->raw_data.data, proto->raw_data.len};
  if (proto->data_location == OC_ONNX__DATA_LOCATION__EXTERNAL)
    bytes = external_bytes(reader, arena, proto, (count * (size_t)width + 7) / 8);
  else if (!bytes.size && width <= 4)
    bytes = packed_bytes(arena, proto);
  else if (!bytes.size)
    return listed_value(arena, proto, dtype, count);
  return oc_elements_from_bytes(arena, dtype, width, count, bytes);
}

static void note_data_file(oc_program *program, const OcOnnx__TensorProto *proto) {
  if (proto->data_location != OC_ONNX__DATA_LOCATION__EXTERNAL) return;
  const char *location = external_entry(proto, "location");
  oc_map_put(&program->data_files, location, strlen(location), NULL);
}

const oc_tensor *oc_onnx_tensor(oc_onnx *reader, oc_arena *arena,
                                const OcOnnx__TensorProto *proto) {
  oc_tensor draft =
      oc_draft_tensor(arena, oc_onnx_dtype(proto->data_type), proto->dims, proto->n_dims);
  note_data_file(reader->program, proto);
  size_t count = 0;
  if (oc_keeps_value(&count, &draft))
    draft.value = value_of(reader, arena, proto, draft.dtype, count);
  draft.value_count = (uint32_t)count;
  return oc_tensor_intern(&reader->program->pool, &draft);
}

/* Ops see it as dense. */
const oc_tensor *oc_onnx_sparse(oc_onnx *reader, oc_arena *arena,
                                const OcOnnx__SparseTensorProto *proto) {
  oc_dtype dtype = proto->values ? oc_onnx_dtype(proto->values->data_type) : OC_UNKNOWN;
  oc_tensor draft = oc_draft_tensor(arena, dtype, proto->dims, proto->n_dims);
  return oc_tensor_intern(&reader->program->pool, &draft);
}

/* Some exporters call every unknown dim "?", with no claim that they are equal. */
static bool is_named(const OcOnnx__TensorShapeProto__Dimension *dim) {
  return dim->dim_param && *dim->dim_param && strcmp(dim->dim_param, "?") != 0;
}

static oc_declared tensor_type(const oc_onnx *reader, oc_arena *arena,
                               const OcOnnx__TypeProto__Tensor *type) {
  oc_program *program = reader->program;
  size_t rank = type->shape ? type->shape->n_dim : 0;
  int64_t *dims = OC_NEW(arena, int64_t, rank);
  const char **names = NULL;
  for (size_t i = 0; i < rank; i++) {
    const OcOnnx__TensorShapeProto__Dimension *dim = type->shape->dim[i];
    bool is_open = !dim->has_dim_value || (dim->dim_value == 0 && reader->zero_is_open);
    dims[i] = is_open ? OC_UNKNOWN_DIM : dim->dim_value;
    if (dims[i] >= 0 || !is_named(dim)) continue;
    if (!names) names = OC_NEW(&program->arena, const char *, rank);
    names[i] = oc_intern_string(&program->pool, dim->dim_param);
  }
  oc_tensor draft = oc_draft_tensor(arena, oc_onnx_dtype(type->elem_type), dims, rank);
  if (!type->shape) draft.rank = OC_UNKNOWN_RANK;
  return (oc_declared){.tensor = oc_tensor_intern(&program->pool, &draft), .dim_names = names};
}

static oc_declared handle_type(oc_onnx *reader, oc_arena *arena, oc_dtype dtype,
                               const OcOnnx__TypeProto *element) {
  const oc_tensor *held = oc_onnx_type(reader, arena, element).tensor;
  oc_tensor draft = {.dtype = dtype, .held = &held, .held_count = held != NULL};
  return (oc_declared){.tensor = oc_tensor_intern(&reader->program->pool, &draft)};
}

oc_declared oc_onnx_type(oc_onnx *reader, oc_arena *arena, const OcOnnx__TypeProto *proto) {
  if (!proto) return (oc_declared){0};
  if (proto->tensor_type) return tensor_type(reader, arena, proto->tensor_type);
  if (proto->sparse_tensor_type) return tensor_type(reader, arena, proto->sparse_tensor_type);
  if (proto->sequence_type)
    return handle_type(reader, arena, OC_SEQUENCE, proto->sequence_type->elem_type);
  if (proto->optional_type)
    return handle_type(reader, arena, OC_OPTIONAL, proto->optional_type->elem_type);
  if (proto->map_type) return handle_type(reader, arena, OC_MAP, proto->map_type->value_type);
  return (oc_declared){0};
}
