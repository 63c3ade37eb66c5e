#include "graph/tensor.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A tensor's key is these words, then its dims, its elements, the tensors that it holds and
 * its strides. */
enum { KEY_FLAGS, KEY_VALUE_COUNT, KEY_ASSUMED, KEY_HEADER };
enum { ELEMENT_WORDS = sizeof(oc_element) / sizeof(uint64_t) };

size_t oc_value_limit(oc_dtype dtype) {
  bool index = dtype == OC_INT32 || dtype == OC_INT64 || dtype == OC_BOOL;
  return index ? OC_MAX_INDEX_VALUES : OC_MAX_OTHER_VALUES;
}

static int64_t count_elements(const oc_tensor *tensor) {
  int64_t count = tensor->absent ? 0 : 1;
  bool overflow = false;
  for (int i = 0; i < tensor->rank; i++) {
    int64_t dim = tensor->dims[i];
    if (dim == 0) return 0;
    if (dim > 0 && __builtin_mul_overflow(count, dim, &count)) overflow = true;
  }
  return overflow ? -1 : count;
}

static bool has_unknown_dim(const oc_tensor *tensor) {
  for (int i = 0; i < tensor->rank; i++)
    if (tensor->dims[i] < 0) return true;
  return false;
}

static bool has_unknown_element(const oc_tensor *tensor) {
  for (size_t i = 0; tensor->value && i < tensor->value_count; i++)
    if (tensor->value[i].kind == OC_DIM) return true;
  return false;
}

/* Sets the fields that follow from the others. */
static void derive(oc_tensor *tensor) {
  bool unknown_dim = has_unknown_dim(tensor);
  bool unknown_element = has_unknown_element(tensor);
  tensor->known = tensor->rank != OC_UNKNOWN_RANK && !unknown_dim;
  tensor->value_known = tensor->value && !unknown_element;
  tensor->open = unknown_dim || unknown_element;
  tensor->depth = 0;
  for (size_t i = 0; i < tensor->held_count; i++) {
    const oc_tensor *held = tensor->held[i];
    if (held->open) tensor->open = true;
    if (held->depth >= tensor->depth) tensor->depth = held->depth + 1;
  }
  tensor->elements = count_elements(tensor);
}

static uint64_t *append(uint64_t *key, const void *items, size_t words) {
  if (words) memcpy(key, items, words * sizeof *key);
  return key + words;
}

static size_t dim_count(const oc_tensor *tensor) {
  return tensor->rank > 0 ? (size_t)tensor->rank : 0;
}

static bool keeps_value(const oc_tensor *draft) {
  return draft->value && draft->value_count <= oc_value_limit(draft->dtype);
}

/* The stride of a dim of size 1 makes no difference. */
static bool is_contiguous(const oc_tensor *draft) {
  int64_t expected = 1;
  for (int i = draft->rank - 1; i >= 0; i--) {
    if (draft->dims[i] < 0) return false;
    if (draft->dims[i] == 0) return true;
    if (draft->dims[i] != 1 && draft->strides[i] != expected) return false;
    if (__builtin_mul_overflow(expected, draft->dims[i], &expected)) return false;
  }
  return true;
}

static size_t kept_stride_count(const oc_tensor *draft) {
  bool has_strides = draft->stride_count > 0 && draft->stride_count == draft->rank;
  return has_strides && !is_contiguous(draft) ? dim_count(draft) : 0;
}

static const uint64_t *make_key(size_t *size, oc_pool *pool, const oc_tensor *draft) {
  bool has_value = keeps_value(draft);
  size_t value_count = has_value ? draft->value_count : 0;
  size_t words = KEY_HEADER + dim_count(draft) + ELEMENT_WORDS * value_count + draft->held_count;
  size_t stride_count = kept_stride_count(draft);
  words += stride_count;
  uint64_t *key = oc_pool_key(pool, words);
  key[KEY_FLAGS] = (uint64_t)draft->dtype | (uint64_t)draft->absent << 8 |
                   (uint64_t)has_value << 9 | (uint64_t)stride_count << 16 |
                   (uint64_t)(uint32_t)draft->rank << 32;
  key[KEY_VALUE_COUNT] = value_count;
  key[KEY_ASSUMED] = (uintptr_t)draft->assumed;
  uint64_t *next = append(key + KEY_HEADER, draft->dims, dim_count(draft));
  next = append(next, draft->value, ELEMENT_WORDS * value_count);
  next = append(next, draft->held, draft->held_count);
  append(next, draft->strides, stride_count);
  *size = words * sizeof *key;
  return key;
}

/* The stored key doubles as the tensor's arrays. */
static oc_tensor *new_tensor(oc_arena *arena, const oc_tensor *draft, const int64_t *key) {
  oc_tensor *tensor = oc_copy(arena, draft, 1, sizeof *draft);
  tensor->dims = key + KEY_HEADER;
  const int64_t *elements = tensor->dims + dim_count(draft);
  tensor->value = keeps_value(draft) ? (const void *)elements : NULL;
  tensor->value_count = (uint32_t)key[KEY_VALUE_COUNT];
  tensor->held = (const void *)(elements + ELEMENT_WORDS * key[KEY_VALUE_COUNT]);
  tensor->stride_count = (int)kept_stride_count(draft);
  tensor->strides = tensor->stride_count ? (const void *)(tensor->held + draft->held_count) : NULL;
  derive(tensor);
  if (tensor->depth > OC_MAX_HELD_DEPTH)
    oc_fail(arena->guard, OPCOST_ERROR_LIMIT, "handles nest past the limit of %d",
            OC_MAX_HELD_DEPTH);
  return tensor;
}

static void check_rank(oc_guard *guard, int rank) {
  if (rank > OC_MAX_RANK)
    oc_fail(guard, OPCOST_ERROR_LIMIT, "a tensor of rank %d is past the limit of %d", rank,
            OC_MAX_RANK);
}

void oc_tensor_finish(oc_guard *guard, oc_tensor *draft) {
  check_rank(guard, draft->rank);
  derive(draft);
}

const oc_tensor *oc_tensor_intern(oc_pool *pool, const oc_tensor *draft) {
  check_rank(pool->arena->guard, draft->rank);
  size_t size = 0;
  const uint64_t *key = make_key(&size, pool, draft);
  for (const oc_pool *outer = pool->parent; outer; outer = outer->parent) {
    const oc_entry *found = oc_map_find(&outer->tensors, key, size);
    if (found && found->constant) return found->constant;
  }
  oc_entry *entry = oc_map_put(&pool->tensors, key, size, NULL);
  if (!entry->pointer) entry->pointer = new_tensor(pool->arena, draft, (const void *)entry->key);
  return entry->pointer;
}

const oc_tensor *oc_tensor_unknown(oc_pool *pool) {
  return oc_tensor_intern(pool, &(oc_tensor){.rank = OC_UNKNOWN_RANK});
}

const oc_tensor *oc_tensor_absent(oc_pool *pool) {
  return oc_tensor_intern(pool, &(oc_tensor){.absent = true});
}

const oc_tensor *oc_tensor_copy(oc_pool *pool, oc_arena *scratch, const oc_tensor *tensor) {
  oc_tensor copy = *tensor;
  const oc_tensor **held = OC_NEW(scratch, const oc_tensor *, tensor->held_count);
  for (uint32_t i = 0; i < tensor->held_count; i++)
    held[i] = oc_tensor_copy(pool, scratch, tensor->held[i]);
  copy.held = held;
  if (tensor->assumed) copy.assumed = oc_tensor_copy(pool, scratch, tensor->assumed);
  return oc_tensor_intern(pool, &copy);
}

const oc_tensor *oc_tensor_map_dims(oc_pool *pool, const oc_tensor *tensor,
                                    int64_t (*change)(void *, int64_t), void *context) {
  if (!tensor->open) return tensor;
  oc_tensor draft = *tensor;
  int64_t dims[OC_MAX_RANK];
  for (int i = 0; i < tensor->rank; i++)
    dims[i] = tensor->dims[i] < 0 ? change(context, tensor->dims[i]) : tensor->dims[i];
  draft.dims = dims;
  if (tensor->held_count) {
    const oc_tensor **held = OC_NEW(pool->arena, const oc_tensor *, tensor->held_count);
    for (size_t i = 0; i < tensor->held_count; i++)
      held[i] = oc_tensor_map_dims(pool, tensor->held[i], change, context);
    draft.held = held;
  }
  oc_element value[OC_MAX_INDEX_VALUES];
  for (size_t i = 0; tensor->value && i < tensor->value_count; i++) {
    value[i] = tensor->value[i];
    if (value[i].kind != OC_DIM) continue;
    /* An anonymous element need not be a dim at all, so it gets no variable. */
    if (value[i].integer != OC_UNKNOWN_DIM) value[i].integer = change(context, value[i].integer);
    if (value[i].integer >= 0) value[i].kind = OC_INTEGER;
  }
  if (tensor->value) draft.value = value;
  return oc_tensor_intern(pool, &draft);
}

static int64_t no_variable(void *context, int64_t dim) {
  (void)context;
  (void)dim;
  return OC_UNKNOWN_DIM;
}

const oc_tensor *oc_tensor_anonymous(oc_pool *pool, const oc_tensor *tensor) {
  return oc_tensor_map_dims(pool, tensor, no_variable, NULL);
}

/* `assumed` with the dtype and the known dims of `tensor`. NULL if their ranks differ. */
static const oc_tensor *agreeing(oc_pool *pool, const oc_tensor *assumed, const oc_tensor *tensor) {
  if (tensor->rank != OC_UNKNOWN_RANK && tensor->rank != assumed->rank) return NULL;
  oc_tensor draft = *assumed;
  int64_t dims[OC_MAX_RANK];
  for (int i = 0; i < assumed->rank; i++) {
    bool is_known = i < tensor->rank && tensor->dims[i] >= 0;
    dims[i] = is_known ? tensor->dims[i] : assumed->dims[i];
    if (dims[i] != assumed->dims[i]) draft.value = NULL;
  }
  draft.dims = dims;
  draft.dtype = tensor->dtype;
  draft.assumed = NULL;
  return oc_tensor_anonymous(pool, oc_tensor_intern(pool, &draft));
}

const oc_tensor *oc_tensor_assume(oc_pool *pool, const oc_tensor *tensor,
                                  const oc_tensor *assumed) {
  oc_tensor draft = *tensor;
  draft.assumed = NULL;
  if (assumed) assumed = agreeing(pool, assumed, tensor);
  tensor = oc_tensor_intern(pool, &draft);
  if (!assumed || assumed == oc_tensor_anonymous(pool, tensor)) return tensor;
  draft.assumed = assumed;
  return oc_tensor_intern(pool, &draft);
}

static int64_t one(void *context, int64_t dim) {
  (void)context;
  (void)dim;
  return 1;
}

const oc_tensor *oc_tensor_assume_ones(oc_pool *pool, const oc_tensor *tensor) {
  return oc_tensor_assume(pool, tensor,
                          oc_tensor_map_dims(pool, oc_tensor_assumed(tensor), one, NULL));
}

bool oc_shape_admits(int rank, const int64_t *dims, int other_rank, const int64_t *other_dims) {
  if (rank == OC_UNKNOWN_RANK) return true;
  if (rank != other_rank) return false;
  for (int i = 0; i < rank; i++)
    if (dims[i] >= 0 && dims[i] != other_dims[i]) return false;
  return true;
}

bool oc_shapes_disagree(const oc_tensor *a, const oc_tensor *b) {
  if (a->rank == OC_UNKNOWN_RANK || b->rank == OC_UNKNOWN_RANK) return false;
  if (a->rank != b->rank) return true;
  for (int i = 0; i < a->rank; i++)
    if (a->dims[i] >= 0 && b->dims[i] >= 0 && a->dims[i] != b->dims[i]) return true;
  return false;
}

static bool is_whole(double real) {
  bool fits = real > -0x1p63 && real < 0x1p63;
  return fits && (double)(int64_t)real == real;
}

static oc_element given_element(const opcost_tensor *given, size_t index, bool as_integer) {
  if (given->integers) {
    int64_t integer = given->integers[index];
    return as_integer ? oc_integer_element(integer) : oc_real_element((double)integer);
  }
  double real = given->reals[index];
  if (as_integer && is_whole(real)) return oc_integer_element((int64_t)real);
  return oc_real_element(real);
}

void oc_fill_value(oc_element *out, oc_dtype dtype, const opcost_tensor *given) {
  bool as_integer = oc_dtype_about(dtype)->integer;
  for (size_t i = 0; i < given->value_count; i++) out[i] = given_element(given, i, as_integer);
}

oc_sizing oc_default_sizing(void) {
  oc_sizing sizing = {.assume_dims = true};
  for (int i = 0; i < OC_DTYPE_COUNT; i++) sizing.bits[i] = oc_dtype_about((oc_dtype)i)->bits;
  return sizing;
}

static _Noreturn void too_large(oc_guard *guard, const oc_tensor *tensor) {
  oc_fail(guard, OPCOST_ERROR_LIMIT, "the size of %s overflows 64 bits",
          oc_tensor_to_text(tensor).text);
}

int64_t oc_elements(oc_guard *guard, const oc_sizing *sizing, const oc_tensor *tensor) {
  int64_t elements = oc_measured(sizing, tensor)->elements;
  if (elements < 0) too_large(guard, tensor);
  return elements;
}

/* Eight elements at a time, which take `bits` bytes, so that no count of bits overflows first. */
int64_t oc_bytes(oc_guard *guard, const oc_sizing *sizing, const oc_tensor *tensor) {
  int64_t elements = oc_elements(guard, sizing, tensor);
  int64_t bits = sizing->bits[tensor->dtype];
  int64_t leftover_bytes = (elements % 8 * bits + 7) / 8;
  int64_t bytes = 0;
  if (__builtin_mul_overflow(elements / 8, bits, &bytes)) too_large(guard, tensor);
  if (__builtin_add_overflow(bytes, leftover_bytes, &bytes)) too_large(guard, tensor);
  return bytes;
}

oc_tensor_text oc_tensor_to_text(const oc_tensor *tensor) {
  enum { ROOM_FOR_A_DIM = 32 };
  oc_tensor_text out = {""};
  char *at = out.text;
  char *end = out.text + sizeof out.text;
  at += snprintf(at, (size_t)(end - at), "%s[%s", oc_dtype_about(tensor->dtype)->name,
                 tensor->rank == OC_UNKNOWN_RANK ? "*" : "");
  int i = 0;
  for (; i < tensor->rank && end - at > ROOM_FOR_A_DIM; i++) {
    if (i) *at++ = ',';
    if (tensor->dims[i] < 0)
      *at++ = '?';
    else
      at += snprintf(at, (size_t)(end - at), "%" PRId64, tensor->dims[i]);
  }
  snprintf(at, (size_t)(end - at), "%s]", i < tensor->rank ? ",..." : "");
  return out;
}
