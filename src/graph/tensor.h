/* What is known of a tensor, and the size math on it. Tensors are interned and never change. */
#ifndef OC_TENSOR_H
#define OC_TENSOR_H

#include "base/checked.h"
#include "base/limits.h"
#include "graph/dtype.h"
#include "graph/pool.h"

/* Any negative dim is unknown. Within a graph, those below OC_UNKNOWN_DIM are variables. */
enum { OC_UNKNOWN_RANK = -1, OC_UNKNOWN_DIM = -1 };

/* From here down are the variables that a shape rule brings in. Equal ops share the rule's result,
 * and each of them gets new variables in the place of these. */
#define OC_OWN_VARIABLE (-(INT64_C(1) << 40))

enum { OC_INTEGER, OC_REAL, OC_DIM };

/* An element of a value. An OC_DIM is unknown, and `integer` is its variable or OC_UNKNOWN_DIM. */
typedef struct oc_element {
  int64_t kind;
  union {
    int64_t integer;
    double real;
  };
} oc_element;

static inline oc_element oc_integer_element(int64_t integer) {
  return (oc_element){OC_INTEGER, .integer = integer};
}

static inline oc_element oc_real_element(double real) {
  return (oc_element){OC_REAL, .real = real};
}

typedef struct oc_tensor {
  oc_dtype dtype;
  int rank;
  const int64_t *dims;
  const int64_t *strides;  /* in elements; NULL if it is contiguous, or they are unknown */
  int stride_count;        /* 0, or the rank */
  const oc_element *value; /* flat; NULL if nothing of it is known */
  const struct oc_tensor *const *held; /* by a resource, list or sequence */
  uint32_t value_count, held_count;
  const struct oc_tensor *assumed; /* itself with assumed sizes for unknown dims, or NULL */
  bool absent;                     /* stands for an optional operand that is left out */

  /* Set by oc_tensor_intern(). */
  bool known;       /* its rank and all its dims */
  bool value_known; /* it has a value, with no unknown element */
  bool open;        /* it has an unknown dim or element, or holds a tensor that has */
  uint8_t depth;    /* of handles within it */
  int64_t elements; /* with unknown dims as 1; negative if that overflows */
} oc_tensor;

/* Copies all that the draft points to. Drops a value that is too long to keep, and strides that
 * are contiguous or of another rank. */
const oc_tensor *oc_tensor_intern(oc_pool *pool, const oc_tensor *draft);
const oc_tensor *oc_tensor_unknown(oc_pool *pool);
const oc_tensor *oc_tensor_absent(oc_pool *pool);

/* Makes a draft fit for a cost rule as it is, where nothing will compare its address. */
void oc_tensor_finish(oc_guard *guard, oc_tensor *draft);

/* The same tensor in another pool, with all that it holds. */
const oc_tensor *oc_tensor_copy(oc_pool *pool, oc_arena *scratch, const oc_tensor *tensor);

/* How many elements of a value of this dtype are kept. */
size_t oc_value_limit(oc_dtype dtype);

/* A host's value, as whole numbers where the dtype has them and as reals where not. */
void oc_fill_value(oc_element *out, oc_dtype dtype, const opcost_tensor *given);

/* The tensor with change(context, d) for each unknown dim d, in its value and handles too. */
const oc_tensor *oc_tensor_map_dims(oc_pool *pool, const oc_tensor *tensor,
                                    int64_t (*change)(void *context, int64_t dim), void *context);

/* The tensor with no variables: each is OC_UNKNOWN_DIM. */
const oc_tensor *oc_tensor_anonymous(oc_pool *pool, const oc_tensor *tensor);

/* The tensor with `assumed` as its assumed self, so far as that agrees with it and tells more. */
const oc_tensor *oc_tensor_assume(oc_pool *pool, const oc_tensor *tensor, const oc_tensor *assumed);

/* The tensor with 1 assumed for each dim that is unknown and has no assumed size yet. */
const oc_tensor *oc_tensor_assume_ones(oc_pool *pool, const oc_tensor *tensor);

/* The assumed self of a tensor that has one, or else the tensor. */
static inline const oc_tensor *oc_tensor_assumed(const oc_tensor *tensor) {
  return tensor->assumed ? tensor->assumed : tensor;
}

/* Whether the second shape, which has a rank, has all that is known of the first. */
bool oc_shape_admits(int rank, const int64_t *dims, int other_rank, const int64_t *other_dims);

/* Whether they differ in a rank or a dim that both know. */
bool oc_shapes_disagree(const oc_tensor *a, const oc_tensor *b);

/* How a rule set measures tensors. */
typedef struct oc_sizing {
  int bits[OC_DTYPE_COUNT];
  bool assume_dims;
} oc_sizing;

oc_sizing oc_default_sizing(void);

/* The tensor whose dims count when this one is measured. */
static inline const oc_tensor *oc_measured(const oc_sizing *sizing, const oc_tensor *tensor) {
  return tensor->assumed && sizing->assume_dims ? tensor->assumed : tensor;
}

/* Each fails on overflow. Sub-byte elements are packed, and the whole rounded up to a byte. */
int64_t oc_elements(oc_guard *guard, const oc_sizing *sizing, const oc_tensor *tensor);
int64_t oc_bytes(oc_guard *guard, const oc_sizing *sizing, const oc_tensor *tensor);

/* As in "float32[2,?]", and "float32[*]" for an unknown rank. */
typedef struct oc_tensor_text {
  char text[256];
} oc_tensor_text;
oc_tensor_text oc_tensor_to_text(const oc_tensor *tensor);

#endif
