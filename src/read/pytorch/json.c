#include "read/pytorch/json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

#include "base/limits.h"
#include "read/common/encoding.h"

/* Python writes the floats that JSON lacks as bare words, and torch 2.6 lets it. They are replaced
 * by numerals of the same length, which Python never writes. */
#define INFINITE_NUMERAL "1E999999"
#define NAN_NUMERAL "0E0"

typedef struct builder {
  oc_arena *arena;
  char *text, *end;
  const char *key;               /* of the next value */
  OC_LIST(oc_json) unfinished;   /* the open arrays and objects, each followed by its items */
  size_t opened[OC_MAX_NESTING]; /* where each of those stands in that list */
  int depth;
  size_t values;
} builder;

/* yajl's callbacks return 1 to go on. */
static int add(builder *b, oc_json value) {
  if (++b->values > OC_MAX_JSON_VALUES)
    oc_fail(b->arena->guard, OPCOST_ERROR_LIMIT, "more JSON values than the limit of %d",
            OC_MAX_JSON_VALUES);
  value.key = b->key;
  b->key = "";
  *OC_PUSH(b->arena, b->unfinished) = value;
  return 1;
}

/* yajl lends a string from the text unless it has escapes. A NUL then replaces its closing quote.
 */
static const char *keep_string(const builder *b, const unsigned char *string, size_t length) {
  uintptr_t offset = (uintptr_t)string - (uintptr_t)b->text;
  if (offset >= (uintptr_t)(b->end - b->text))
    return oc_copy_text(b->arena, (const char *)string, length);
  b->text[offset + length] = '\0';
  return b->text + offset;
}

static int on_null(void *b) { return add(b, (oc_json){.kind = OC_JSON_NULL}); }

static int on_boolean(void *b, int value) {
  return add(b, (oc_json){.kind = OC_JSON_BOOLEAN, .integer = value});
}

static int on_number(void *context, const char *numeral, size_t length) {
  builder *b = context;
  char text[64] = "";
  if (length >= sizeof text)
    oc_fail(b->arena->guard, OPCOST_ERROR_INPUT, "a number has %zu digits", length);
  memcpy(text, numeral, length);
  char *end = NULL;
  errno = 0;
  int64_t integer = strtoll(text, &end, 10);
  if (!*end && !errno) return add(b, (oc_json){.kind = OC_JSON_INTEGER, .integer = integer});
  double real = strcmp(text, NAN_NUMERAL) == 0 ? NAN : oc_strtod(b->arena->guard, text, NULL);
  return add(b, (oc_json){.kind = OC_JSON_REAL, .real = real});
}

static int on_string(void *b, const unsigned char *string, size_t length) {
  return add(b, (oc_json){.kind = OC_JSON_STRING, .string = keep_string(b, string, length)});
}

static int on_key(void *context, const unsigned char *key, size_t length) {
  builder *b = context;
  b->key = keep_string(b, key, length);
  return 1;
}

static int open_container(builder *b, oc_json_kind kind) {
  if (b->depth == OC_MAX_NESTING)
    oc_fail(b->arena->guard, OPCOST_ERROR_LIMIT, "JSON nests past the limit of %d", OC_MAX_NESTING);
  b->opened[b->depth++] = b->unfinished.count;
  return add(b, (oc_json){.kind = kind});
}

static int on_object(void *b) { return open_container(b, OC_JSON_OBJECT); }
static int on_array(void *b) { return open_container(b, OC_JSON_ARRAY); }

static int on_close(void *context) {
  builder *b = context;
  size_t at = b->opened[--b->depth];
  oc_json *container = &b->unfinished.items[at];
  container->count = (uint32_t)(b->unfinished.count - at - 1);
  container->items = oc_copy(b->arena, container + 1, container->count, sizeof *container);
  b->unfinished.count = at + 1;
  return 1;
}

/* Replaces the word where it stands as a value: after a space, a bracket or a sign, and before a
 * comma or a bracket. */
static void replace_word(const builder *b, const char *word, const char *numeral) {
  size_t length = strlen(word);
  for (char *at = b->text; (at = memmem(at, (size_t)(b->end - at), word, length)); at += length) {
    if (at == b->text || at + length == b->end) continue;
    if (strchr(" [-", at[-1]) && strchr(",]}", at[length])) memcpy(at, numeral, length);
  }
}

static _Noreturn void invalid(oc_guard *guard, yajl_handle parser, size_t offset) {
  const char *cause = (const char *)yajl_get_error(parser, 0, NULL, 0);
  int line_length = (int)strcspn(cause, "\n");
  oc_fail(guard, OPCOST_ERROR_INPUT, "not valid JSON at byte %zu: %.*s", offset, line_length,
          cause);
}

/* yajl does not check what its allocator returns, so it gets the arena's, which cannot fail
 * quietly. A block starts with its size. */
static void *allocate(void *arena, size_t size) {
  size_t *block = oc_alloc(arena, 1, sizeof *block + size);
  *block = size;
  return block + 1;
}

static void *reallocate(void *arena, void *old, size_t size) {
  void *block = allocate(arena, size);
  size_t old_size = old ? ((size_t *)old)[-1] : 0;
  if (old) memcpy(block, old, old_size < size ? old_size : size);
  return block;
}

static void release(void *arena, void *block) { (void)arena, (void)block; }

const oc_json *oc_json_parse(oc_arena *arena, char *text, size_t size) {
  static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                           .yajl_boolean = on_boolean,
                                           .yajl_number = on_number,
                                           .yajl_string = on_string,
                                           .yajl_start_map = on_object,
                                           .yajl_map_key = on_key,
                                           .yajl_end_map = on_close,
                                           .yajl_start_array = on_array,
                                           .yajl_end_array = on_close};
  builder b = {.arena = arena, .text = text, .end = text + size, .key = ""};
  replace_word(&b, "Infinity", INFINITE_NUMERAL);
  replace_word(&b, "NaN", NAN_NUMERAL);

  yajl_alloc_funcs memory = {allocate, reallocate, release, arena};
  yajl_handle parser = yajl_alloc(&callbacks, &memory, &b);
  if (yajl_parse(parser, (const unsigned char *)text, size) != yajl_status_ok)
    invalid(arena->guard, parser, yajl_get_bytes_consumed(parser));
  if (yajl_complete_parse(parser) != yajl_status_ok) invalid(arena->guard, parser, size);
  return b.unfinished.items;
}

const oc_json *oc_json_find(const oc_json *object, const char *key, oc_json_kind kind) {
  if (!object || object->kind != OC_JSON_OBJECT) return NULL;
  for (uint32_t i = 0; i < object->count; i++) {
    const oc_json *member = &object->items[i];
    if (member->kind == kind && strcmp(member->key, key) == 0) return member;
  }
  return NULL;
}

static _Noreturn void wrong_kind(oc_guard *guard, const char *key, oc_json_kind kind) {
  static const char *const names[] = {"null",     "true or false", "a whole number", "a number",
                                      "a string", "a list",        "an object"};
  if (!*key) oc_fail(guard, OPCOST_ERROR_INPUT, "an item of a list must be %s", names[kind]);
  oc_fail(guard, OPCOST_ERROR_INPUT, "'%.100s' must be %s", key, names[kind]);
}

const oc_json *oc_json_get(oc_guard *guard, const oc_json *object, const char *key,
                           oc_json_kind kind) {
  const oc_json *member = oc_json_find(object, key, kind);
  if (!member) wrong_kind(guard, key, kind);
  return member;
}

const oc_json *oc_json_variant(oc_guard *guard, const oc_json *object) {
  if (object->kind != OC_JSON_OBJECT || object->count != 1)
    oc_fail(guard, OPCOST_ERROR_INPUT, "an object of one member expected, such as {\"as_int\": 1}");
  return object->items;
}
