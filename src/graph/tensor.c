#include "graph/tensor.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { KEY_HEADER = 3 };

size_t oc_value_limit(oc_dtype dtype) {
  bool index = dtype == OC_INT32 || dtype == OC_INT64 || dtype == OC_BOOL;
  return index ? OC_MAX_INDEX_VALUES : OC_MAX_OTHER_VALUES;
}

static int64_t count_elements(const oc_tensor *tensor) {
  int64_t count = !tensor->absent;
  bool overflow = false;
  for (int i = 0; i < tensor->rank; i++) {
    if (tensor->dims[i] == 0) return 0;
    if (tensor->dims[i] > 0) overflow |= __builtin_mul_overflow(count, tensor->dims[i], &count);
  }
  return overflow ? -1 : count;
}

static void derive(oc_tensor *tensor) {
  tensor->open = false;
  for (int i = 0; i < tensor->rank; i++) tensor->open |= tensor->dims[i] < 0;
  tensor->known = tensor->rank != OC_UNKNOWN_RANK && !tensor->open;
  tensor->value_known = tensor->value != NULL;
  for (size_t i = 0; tensor->value && i < tensor->value_count; i++)
    if (tensor->value[i].kind == OC_DIM) tensor->value_known = false, tensor->open = true;
  tensor->depth = 0;
  for (size_t i = 0; i < tensor->held_count; i++) {
    tensor->open |= tensor->held[i]->open;
    if (tensor->held[i]->depth >= tensor->depth) tensor->depth = tensor->held[i]->depth + 1;
  }
  tensor->elements = count_elements(tensor);
}

static uint64_t *append(uint64_t *key, const void *items, size_t words) {
  if (words) memcpy(key, items, words * sizeof *key);
  return key + words;
}

const oc_tensor *oc_tensor_intern(oc_pool *pool, const oc_tensor *draft) {
  oc_guard *guard = pool->arena->guard;
  if (draft->rank > OC_MAX_RANK)
    oc_fail(guard, OPCOST_ERROR_LIMIT, "a tensor of rank %d is past the limit of %d", draft->rank,
            OC_MAX_RANK);
  bool valued = draft->value && draft->value_count <= oc_value_limit(draft->dtype);
  size_t rank = draft->rank > 0 ? (size_t)draft->rank : 0, values = valued ? draft->value_count : 0;
  size_t words = KEY_HEADER + rank + 2 * values + draft->held_count;
  uint64_t *key = oc_pool_key(pool, words);
  key[0] = (uint64_t)draft->dtype | (uint64_t)draft->absent << 8 | (uint64_t)valued << 9 |
           (uint64_t)(uint32_t)draft->rank << 32;
  key[1] = values;
  key[2] = (uintptr_t)draft->assumed;
  append(append(append(key + KEY_HEADER, draft->dims, rank), draft->value, 2 * values), draft->held,
         draft->held_count);

  size_t size = words * sizeof *key;
  oc_entry *entry = pool->parent ? oc_map_find(&pool->parent->tensors, key, size) : NULL;
  if (!entry) entry = oc_map_put(&pool->tensors, key, size, NULL);
  if (entry->pointer) return entry->pointer;

  /* The stored key doubles as the tensor's arrays. */
  oc_tensor *tensor = oc_copy(pool->arena, draft, 1, sizeof *draft);
  tensor->dims = (const int64_t *)(const void *)entry->key + KEY_HEADER;
  tensor->value = valued ? (const void *)(tensor->dims + rank) : NULL;
  tensor->value_count = (uint32_t)values;
  tensor->held = (const void *)(tensor->dims + rank + 2 * values);
  derive(tensor);
  if (tensor->depth > OC_MAX_HELD_DEPTH)
    oc_fail(guard, OPCOST_ERROR_LIMIT, "handles nest past the limit of %d", OC_MAX_HELD_DEPTH);
  return entry->pointer = tensor;
}

const oc_tensor *oc_tensor_unknown(oc_pool *pool) {
  return oc_tensor_intern(pool, &(oc_tensor){.rank = OC_UNKNOWN_RANK});
}

const oc_tensor *oc_tensor_absent(oc_pool *pool) {
  return oc_tensor_intern(pool, &(oc_tensor){.absent = true});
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
  for (size_t i = 0; i < tensor->value_count; i++) {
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
  (void)context, (void)dim;
  return OC_UNKNOWN_DIM;
}

const oc_tensor *oc_tensor_anonymous(oc_pool *pool, const oc_tensor *tensor) {
  return oc_tensor_map_dims(pool, tensor, no_variable, NULL);
}

/* NULL if their ranks differ. */
static const oc_tensor *agreeing(oc_pool *pool, const oc_tensor *assumed, const oc_tensor *tensor) {
  if (tensor->rank != OC_UNKNOWN_RANK && tensor->rank != assumed->rank) return NULL;
  oc_tensor draft = *assumed;
  int64_t dims[OC_MAX_RANK];
  for (int i = 0; i < assumed->rank; i++) {
    dims[i] = i < tensor->rank && tensor->dims[i] >= 0 ? tensor->dims[i] : assumed->dims[i];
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

void oc_fill_value(oc_element *out, oc_dtype dtype, const opcost_tensor *given) {
  for (size_t i = 0; i < given->value_count; i++) {
    double real = given->integers ? (double)given->integers[i] : given->reals[i];
    bool whole = real > -0x1p63 && real < 0x1p63 && (double)(int64_t)real == real;
    if (!oc_dtype_about(dtype)->integer || !(given->integers || whole))
      out[i] = (oc_element){OC_REAL, .real = real};
    else
      out[i] = (oc_element){OC_INTEGER, {given->integers ? given->integers[i] : (int64_t)real}};
  }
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

int64_t oc_bytes(oc_guard *guard, const oc_sizing *sizing, const oc_tensor *tensor) {
  int64_t elements = oc_elements(guard, sizing, tensor), bits = sizing->bits[tensor->dtype];
  int64_t bytes = 0; /* eight elements at a time, so that no count of bits overflows first */
  if (__builtin_mul_overflow(elements / 8, bits, &bytes) ||
      __builtin_add_overflow(bytes, (elements % 8 * bits + 7) / 8, &bytes))
    too_large(guard, tensor);
  return bytes;
}

oc_tensor_text oc_tensor_to_text(const oc_tensor *tensor) {
  enum { ROOM_FOR_A_DIM = 32 };
  oc_tensor_text out = {""};
  char *at = out.text, *end = out.text + sizeof out.text;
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
