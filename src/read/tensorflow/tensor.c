#include "read/tensorflow/tensor.h"

#include "read/common/bytes.h"
#include "read/common/values.h"
#include "read/tensorflow/dtypes.h"

/* A missing shape is a scalar. */
oc_tensor oc_tf_draft(oc_arena *arena, OcTf__DataType type, const OcTf__TensorShapeProto *shape) {
  if (shape && shape->unknown_rank)
    return (oc_tensor){.dtype = oc_tf_dtype(type), .rank = OC_UNKNOWN_RANK};
  size_t rank = shape ? shape->n_dim : 0;
  int64_t *dims = OC_NEW(arena, int64_t, rank);
  for (size_t i = 0; i < rank; i++) dims[i] = shape->dim[i]->size;
  return oc_draft_tensor(arena, oc_tf_dtype(type), dims, rank);
}

/* A short list goes on with its last element. */
static size_t index_within(size_t i, size_t count) { return i < count ? i : count - 1; }

/* Element i of a typed list. An empty list is all zeros. */
#define FILLED(proto, list, i)                                                                     \
  ((proto)->n_##list ? (proto)->list[index_within(i, (proto)->n_##list)] : 0)

static uint64_t listed_bits(const OcTf__TensorProto *proto, oc_dtype dtype, size_t i) {
  switch (dtype) {
  case OC_BOOL: return FILLED(proto, bool_val, i) != 0;
  case OC_INT64: return (uint64_t)FILLED(proto, int64_val, i);
  case OC_UINT32: return FILLED(proto, uint32_val, i);
  case OC_UINT64: return FILLED(proto, uint64_val, i);
  case OC_FLOAT16:
  case OC_BFLOAT16: return (uint64_t)FILLED(proto, half_val, i);
  default: break;
  }
  const ProtobufCBinaryData *bytes = &proto->float8_val;
  if (bytes->len) return bytes->data[index_within(i, bytes->len)];
  return (uint64_t)FILLED(proto, int_val, i);
}

static oc_element listed_element(const OcTf__TensorProto *proto, oc_dtype dtype, size_t i) {
  if (dtype == OC_FLOAT32) return oc_real_element(FILLED(proto, float_val, i));
  if (dtype == OC_FLOAT64) return oc_real_element(FILLED(proto, double_val, i));
  return oc_element_from_bits(dtype, listed_bits(proto, dtype, i));
}

static const oc_element *value_of(oc_arena *arena, const OcTf__TensorProto *proto, oc_dtype dtype,
                                  size_t count) {
  oc_bytes_view content = {proto->tensor_content.data, proto->tensor_content.len};
  int whole_bytes = (oc_dtype_about(dtype)->bits + 7) / 8; /* TensorFlow packs nothing */
  if (content.size) return oc_elements_from_bytes(arena, dtype, 8 * whole_bytes, count, content);
  oc_element *value = OC_NEW(arena, oc_element, count);
  for (size_t i = 0; i < count; i++) value[i] = listed_element(proto, dtype, i);
  return value;
}

oc_tensor oc_tf_constant(oc_arena *arena, const OcTf__TensorProto *proto) {
  oc_tensor draft = oc_tf_draft(arena, proto->dtype, proto->tensor_shape);
  size_t count = 0;
  if (oc_keeps_value(&count, &draft)) draft.value = value_of(arena, proto, draft.dtype, count);
  draft.value_count = (uint32_t)count;
  return draft;
}
