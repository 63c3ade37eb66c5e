#include "api/op_key.h"

#include <string.h>

#include "base/limits.h"

/* A key is kept short, since the time of a cache goes with the memory that it touches. */

enum { LONGEST_NUMBER = 10 }; /* bytes */

/* Both are NULL once the key is broken. */
typedef struct cursor {
  char *at;
  const char *end;
} cursor;

static void break_key(cursor *key) { key->end = key->at = NULL; }

/* Breaks the key unless there is so much room. */
static bool has_room(cursor *key, size_t size) {
  if (key->at && size <= (size_t)(key->end - key->at)) return true;
  break_key(key);
  return false;
}

/* Seven bits to a byte, as in a protobuf. */
static char *put_number(char *at, uint64_t number) {
  enum { MORE = 0x80, BITS = 7 };
  for (; number >= MORE; number >>= BITS) *at++ = (char)(number | MORE);
  *at++ = (char)number;
  return at;
}

static void add_number(cursor *key, uint64_t number) {
  if (has_room(key, LONGEST_NUMBER)) key->at = put_number(key->at, number);
}

/* Adds an array's length. Returns it, or 0 if its items cannot be read. */
static size_t add_count(cursor *key, const void *items, size_t count) {
  if (count > OC_OP_KEY_BYTES || (count && !items)) break_key(key);
  add_number(key, count);
  return key->at ? count : 0;
}

static void add_integers(cursor *key, const int64_t *integers, size_t count) {
  count = add_count(key, integers, count);
  for (size_t i = 0; i < count; i++) add_number(key, (uint64_t)integers[i]);
}

static void add_reals(cursor *key, const double *reals, size_t count) {
  size_t size = add_count(key, reals, count) * sizeof *reals;
  if (size && has_room(key, size)) key->at = mempcpy(key->at, reals, size);
}

/* Its length comes first, and is 0 for NULL. */
static void add_text(cursor *key, const char *text) {
  size_t size = text ? strlen(text) + 1 : 0;
  add_number(key, size);
  if (size && has_room(key, size)) key->at = mempcpy(key->at, text, size - 1);
}

static void add_tensor(cursor *key, const opcost_tensor *tensor) {
  enum { UNRANKED = 1, INTEGERS = 2, REALS = 4 };
  const char *dtype = tensor ? tensor->dtype : NULL;
  add_text(key, dtype);
  if (!dtype) return;
  unsigned form = tensor->rank == OPCOST_UNKNOWN_RANK ? UNRANKED : 0;
  if (tensor->value_count <= OC_MAX_INDEX_VALUES) { /* a longer value is never read */
    if (tensor->integers) form |= INTEGERS;
    if (tensor->reals) form |= REALS;
  }
  add_number(key, form);
  if (!(form & UNRANKED)) add_integers(key, tensor->dims, (size_t)tensor->rank);
  if (form & INTEGERS)
    add_integers(key, tensor->integers, tensor->value_count);
  else if (form & REALS)
    add_reals(key, tensor->reals, tensor->value_count);
}

static void add_tensors(cursor *key, const opcost_tensor *tensors, size_t count) {
  count = add_count(key, tensors, count);
  for (size_t i = 0; i < count; i++) add_tensor(key, &tensors[i]);
}

static void add_texts(cursor *key, const char *const *texts, size_t count) {
  count = add_count(key, (const void *)texts, count);
  for (size_t i = 0; i < count; i++) add_text(key, texts[i]);
}

static void add_attr(cursor *key, const opcost_attr *attr) {
  add_text(key, attr->name);
  add_number(key, attr->kind);
  switch (attr->kind) {
  case OPCOST_INTEGER:
  case OPCOST_BOOLEAN: add_number(key, (uint64_t)attr->integer); break;
  case OPCOST_REAL: add_reals(key, &attr->real, 1); break;
  case OPCOST_TEXT: add_text(key, attr->text); break;
  case OPCOST_TENSOR: add_tensor(key, attr->tensor); break;
  case OPCOST_INTEGERS: add_integers(key, attr->integers, attr->count); break;
  case OPCOST_REALS: add_reals(key, attr->reals, attr->count); break;
  case OPCOST_TEXTS: add_texts(key, attr->texts, attr->count); break;
  case OPCOST_NAMED_INTEGERS:
    add_texts(key, attr->texts, attr->count);
    add_integers(key, attr->integers, attr->count);
    break;
  default: break_key(key); break;
  }
}

static void add_op(cursor *key, const opcost_op *op) {
  add_number(key, op->dialect);
  add_number(key, (unsigned)op->opset);
  add_text(key, op->type);
  add_text(key, op->domain);
  add_tensors(key, op->inputs, op->input_count);
  add_tensors(key, op->outputs, op->output_count);
  size_t attr_count = add_count(key, op->attrs, op->attr_count);
  for (size_t i = 0; i < attr_count; i++) add_attr(key, &op->attrs[i]);
}

static oc_ring_key finish(const oc_op_key *buffer, cursor key) {
  if (!key.at) return (oc_ring_key){0};
  return oc_ring_key_of(buffer->bytes, (size_t)(key.at - buffer->bytes));
}

/* With all inlined, the cursor stays in registers. */
__attribute__((flatten)) void oc_make_op_key(oc_op_key *out, int64_t revision, const opcost_op *op,
                                             const opcost_op_options *options) {
  cursor key = {out->bytes, out->bytes + sizeof out->bytes};
  add_number(&key, (uint64_t)revision);
  add_number(&key, options->weights);
  add_number(&key, 2U * options->in_graph + options->infer);
  if (op)
    add_op(&key, op);
  else
    break_key(&key);
  out->nameless = finish(out, key);
}

oc_ring_key oc_key_with_name(oc_op_key *buffer, const char *name) {
  cursor key = {buffer->bytes + buffer->nameless.size, buffer->bytes + sizeof buffer->bytes};
  add_text(&key, name);
  return finish(buffer, key);
}
