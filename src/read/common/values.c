#include "read/common/values.h"

#include <math.h>

oc_tensor oc_draft_tensor(oc_arena *arena, oc_dtype dtype, const int64_t *dims, size_t rank) {
  if (rank > OC_MAX_RANK)
    oc_fail(arena->guard, OPCOST_ERROR_LIMIT, "a tensor of rank %zu is past the limit of %d", rank,
            OC_MAX_RANK);
  int64_t *own = OC_NEW(arena, int64_t, rank);
  for (size_t i = 0; i < rank; i++) own[i] = dims[i] < 0 ? OC_UNKNOWN_DIM : dims[i];
  return (oc_tensor){.dtype = dtype, .rank = (int)rank, .dims = own};
}

/* How a narrow float spells what is not a number. */
typedef enum specials { ALL_FINITE, IEEE, NAN_IS_ALL_ONES, NAN_IS_MINUS_ZERO } specials;

typedef struct float_layout {
  int exponent_bits, mantissa_bits, bias;
  specials specials;
} float_layout;

static const float_layout layouts[OC_DTYPE_COUNT] = {
    [OC_FLOAT4E2M1] = {2, 1, 1, ALL_FINITE},
    [OC_FLOAT6E2M3] = {2, 3, 1, ALL_FINITE},
    [OC_FLOAT6E3M2] = {3, 2, 3, ALL_FINITE},
    [OC_FLOAT8E4M3FN] = {4, 3, 7, NAN_IS_ALL_ONES},
    [OC_FLOAT8E4M3FNUZ] = {4, 3, 8, NAN_IS_MINUS_ZERO},
    [OC_FLOAT8E4M3B11FNUZ] = {4, 3, 11, NAN_IS_MINUS_ZERO},
    [OC_FLOAT8E5M2] = {5, 2, 15, IEEE},
    [OC_FLOAT8E5M2FNUZ] = {5, 2, 16, NAN_IS_MINUS_ZERO},
    [OC_FLOAT8E8M0] = {8, 0, 127, NAN_IS_ALL_ONES},
    [OC_FLOAT16] = {5, 10, 15, IEEE},
    [OC_BFLOAT16] = {8, 7, 127, IEEE},
    [OC_FLOAT32] = {8, 23, 127, IEEE},
    [OC_FLOAT64] = {11, 52, 1023, IEEE},
};

static bool is_number(oc_dtype dtype) {
  const oc_dtype_info *about = oc_dtype_about(dtype);
  return layouts[dtype].exponent_bits || (about->integer && about->bits);
}

bool oc_keeps_value(size_t *count, const oc_tensor *draft) {
  if (!is_number(draft->dtype) || draft->rank == OC_UNKNOWN_RANK) return false;
  double elements = 1;
  for (int i = 0; i < draft->rank; i++) {
    if (draft->dims[i] < 0) return false;
    elements *= (double)draft->dims[i];
  }
  if (!(elements <= (double)oc_value_limit(draft->dtype))) return false;
  *count = (size_t)elements;
  return true;
}

static uint64_t low_bits(uint64_t bits, int count) {
  return count < 64 ? bits & ((UINT64_C(1) << count) - 1) : bits;
}

static double decode_float(const float_layout *layout, uint64_t bits) {
  int sign_bit = layout->exponent_bits + layout->mantissa_bits;
  bool negative = bits >> sign_bit & 1;
  double sign = negative ? -1 : 1;
  uint64_t magnitude = low_bits(bits, sign_bit);
  uint64_t mantissa = low_bits(bits, layout->mantissa_bits);
  int exponent = (int)(magnitude >> layout->mantissa_bits);
  int largest_exponent = (1 << layout->exponent_bits) - 1;

  if (layout->specials == IEEE && exponent == largest_exponent)
    return mantissa ? NAN : sign * INFINITY;
  if (layout->specials == NAN_IS_ALL_ONES && magnitude == low_bits(UINT64_MAX, sign_bit))
    return NAN;
  if (layout->specials == NAN_IS_MINUS_ZERO && negative && magnitude == 0) return NAN;

  bool subnormal = exponent == 0 && layout->mantissa_bits > 0;
  if (subnormal)
    exponent = 1;
  else
    mantissa |= UINT64_C(1) << layout->mantissa_bits;
  return sign * ldexp((double)mantissa, exponent - layout->bias - layout->mantissa_bits);
}

/* int8 and qint8 are, and uint8 and quint8 are not. */
static bool is_signed(oc_dtype dtype) {
  const char *name = oc_dtype_about(dtype)->name;
  if (*name == 'q') name++;
  return *name == 'i';
}

static int64_t extend_sign(uint64_t bits, int width) {
  uint64_t sign = UINT64_C(1) << (width - 1);
  return (int64_t)((bits ^ sign) - sign);
}

oc_element oc_element_from_bits(oc_dtype dtype, uint64_t bits) {
  int width = oc_dtype_about(dtype)->bits;
  bits = low_bits(bits, width);
  if (layouts[dtype].exponent_bits) return oc_real_element(decode_float(&layouts[dtype], bits));
  if (dtype == OC_BOOL) return oc_integer_element(bits != 0);
  if (is_signed(dtype)) return oc_integer_element(extend_sign(bits, width));
  if (bits > INT64_MAX) return oc_real_element((double)bits);
  return oc_integer_element((int64_t)bits);
}

/* At least `width` bits from `first_bit` on, as the low bits of the result. */
static uint64_t bits_at(const uint8_t *bytes, size_t first_bit, int width) {
  const uint8_t *first_byte = bytes + first_bit / 8;
  int skipped = (int)(first_bit % 8);
  uint64_t bits = 0;
  for (int i = 0; 8 * i < skipped + width; i++) bits |= (uint64_t)first_byte[i] << 8 * i;
  return bits >> skipped;
}

oc_element *oc_elements_from_bytes(oc_arena *arena, oc_dtype dtype, int width, size_t count,
                                   oc_bytes_view bytes) {
  if (bytes.size != (count * (size_t)width + 7) / 8) return NULL;
  oc_element *elements = OC_NEW(arena, oc_element, count);
  for (size_t i = 0; i < count; i++) {
    uint64_t bits = bits_at(bytes.data, i * (size_t)width, width);
    elements[i] = oc_element_from_bits(dtype, bits);
  }
  return elements;
}
