#include "api/op_key.h"

#include <string.h>

#include "base/limits.h"

typedef struct cursor {
  char *at;
  const char *end;
  bool broken;
} cursor;

static void add_bytes(cursor *key, const void *bytes, size_t size) {
  if (size > (size_t)(key->end - key->at)) {
    key->broken = true;
    return;
  }
  memcpy(key->at, bytes, size);
  key->at += size;
}

static void add_word(cursor *key, int64_t word) { add_bytes(key, &word, sizeof word); }
static void add_byte(cursor *key, int byte) { add_bytes(key, &(char){(char)byte}, 1); }

/* Adds an array's length. Returns it, or 0 if its items cannot be read. */
static size_t add_count(cursor *key, const void *items, size_t count) {
  uint16_t short_count = (uint16_t)count;
  if (count > OC_OP_KEY_BYTES || (count && !items)) key->broken = true;
  add_bytes(key, &short_count, sizeof short_count);
  return key->broken ? 0 : count;
}

/* They are integers or reals. */
static void add_numbers(cursor *key, const void *numbers, size_t count) {
  if (add_count(key, numbers, count)) add_bytes(key, numbers, count * sizeof(int64_t));
}

static void add_text(cursor *key, const char *text) {
  add_byte(key, text != NULL);
  if (text) add_bytes(key, text, strlen(text) + 1);
}

static void add_tensor(cursor *key, const opcost_tensor *tensor) {
  enum { UNRANKED = 1, INTEGERS = 2, REALS = 4 };
  const char *dtype = tensor ? tensor->dtype : NULL;
  add_text(key, dtype);
  if (!dtype) return;
  int form = tensor->rank == OPCOST_UNKNOWN_RANK ? UNRANKED : 0;
  if (tensor->value_count <= OC_MAX_INDEX_VALUES) { /* a longer value is never read */
    if (tensor->integers) form |= INTEGERS;
    if (tensor->reals) form |= REALS;
  }
  add_byte(key, form);
  if (!(form & UNRANKED)) add_numbers(key, tensor->dims, (size_t)tensor->rank);
  if (form & INTEGERS)
    add_numbers(key, tensor->integers, tensor->value_count);
  else if (form & REALS)
    add_numbers(key, tensor->reals, tensor->value_count);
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
  add_byte(key, attr->kind);
  switch (attr->kind) {
  case OPCOST_INTEGER:
  case OPCOST_BOOLEAN: add_word(key, attr->integer); break;
  case OPCOST_REAL: add_bytes(key, &attr->real, sizeof attr->real); break;
  case OPCOST_TEXT: add_text(key, attr->text); break;
  case OPCOST_TENSOR: add_tensor(key, attr->tensor); break;
  case OPCOST_INTEGERS: add_numbers(key, attr->integers, attr->count); break;
  case OPCOST_REALS: add_numbers(key, attr->reals, attr->count); break;
  case OPCOST_TEXTS: add_texts(key, attr->texts, attr->count); break;
  case OPCOST_NAMED_INTEGERS:
    add_texts(key, attr->texts, attr->count);
    add_numbers(key, attr->integers, attr->count);
    break;
  default: key->broken = true; break;
  }
}

static void add_op(cursor *key, const opcost_op *op) {
  add_bytes(key, &op->dialect, sizeof op->dialect);
  add_bytes(key, &op->opset, sizeof op->opset);
  add_text(key, op->type);
  add_text(key, op->domain);
  add_tensors(key, op->inputs, op->input_count);
  add_tensors(key, op->outputs, op->output_count);
  size_t attr_count = add_count(key, op->attrs, op->attr_count);
  for (size_t i = 0; i < attr_count; i++) add_attr(key, &op->attrs[i]);
}

static oc_ring_key finish(const oc_op_key *buffer, cursor key) {
  if (key.broken) return (oc_ring_key){0};
  return oc_ring_key_of(buffer->bytes, (size_t)(key.at - buffer->bytes));
}

void oc_make_op_key(oc_op_key *out, int64_t revision, const opcost_op *op,
                    const opcost_op_options *options) {
  cursor key = {out->bytes, out->bytes + sizeof out->bytes, false};
  add_word(&key, revision);
  add_word(&key, (int64_t)options->weights);
  add_byte(&key, 2 * options->in_graph + options->infer);
  if (op)
    add_op(&key, op);
  else
    key.broken = true;
  out->nameless = finish(out, key);
}

oc_ring_key oc_key_with_name(oc_op_key *buffer, const char *name) {
  cursor key = {buffer->bytes + buffer->nameless.size, buffer->bytes + sizeof buffer->bytes, false};
  add_text(&key, name);
  return finish(buffer, key);
}
