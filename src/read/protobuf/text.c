#include "read/protobuf/text.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "read/common/encoding.h"
#include "read/protobuf/text_lexer.h"
#include "read/protobuf/unpack.h"
#include "read/protobuf/wire.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct parser {
  oc_lexer lexer;
  oc_wire_writer out;
  int depth;
} parser;

/* A field that is being read. `about` is NULL for one that is skipped. */
typedef struct field {
  const ProtobufCFieldDescriptor *about;
  const char *name;
} field;

static uint64_t largest_value(ProtobufCType type) {
  switch (type) {
  case PROTOBUF_C_TYPE_UINT64: return UINT64_MAX;
  case PROTOBUF_C_TYPE_INT64: return INT64_MAX;
  case PROTOBUF_C_TYPE_UINT32: return UINT32_MAX;
  default: return INT32_MAX;
  }
}

static bool parse_integer(uint64_t *out, const char *text, ProtobufCType type) {
  uint64_t largest = largest_value(type);
  bool negative = *text == '-';
  if (negative) {
    if (type == PROTOBUF_C_TYPE_UINT32 || type == PROTOBUF_C_TYPE_UINT64) return false;
    largest++;
    text++;
  }
  if (*text < '0' || *text > '9') return false;
  char *end = NULL;
  errno = 0;
  uint64_t magnitude = strtoull(text, &end, 0);
  if (*end || errno || magnitude > largest) return false;
  *out = negative ? -magnitude : magnitude;
  return true;
}

static bool parse_boolean(uint64_t *out, const char *text) {
  static const char *const words[] = {"false", "true", "False", "True", "f", "t", "0", "1"};
  for (size_t i = 0; i < OC_COUNT(words); i++)
    if (strcmp(text, words[i]) == 0) {
      *out = i % 2;
      return true;
    }
  return false;
}

static bool parse_enum(uint64_t *out, const char *text, const ProtobufCEnumDescriptor *type) {
  const ProtobufCEnumValue *value = protobuf_c_enum_descriptor_get_value_by_name(type, text);
  if (!value) return parse_integer(out, text, PROTOBUF_C_TYPE_INT32);
  *out = (uint64_t)value->value;
  return true;
}

static void put_varint(parser *in, const ProtobufCFieldDescriptor *about, const char *text) {
  uint64_t value = 0;
  if (about->type == PROTOBUF_C_TYPE_BOOL) {
    if (!parse_boolean(&value, text)) oc_lexer_expected(&in->lexer, "true or false", about->name);
  } else if (about->type == PROTOBUF_C_TYPE_ENUM) {
    const ProtobufCEnumDescriptor *type = about->descriptor;
    if (!parse_enum(&value, text, type))
      oc_lexer_expected(&in->lexer, oc_format(in->out.arena, "a value of %s", type->short_name),
                        about->name);
  } else if (!parse_integer(&value, text, about->type)) {
    oc_lexer_expected(&in->lexer, "an integer in range", about->name);
  }
  oc_wire_put_varint(&in->out, value);
}

/* "1.5f" becomes "1.5", and "inf" stays. */
static void drop_float_suffix(char *text) {
  size_t length = strlen(text);
  if (length < 2) return;
  char *last = &text[length - 1];
  bool follows_number = last[-1] <= '9';
  if (follows_number && (*last == 'f' || *last == 'F')) *last = '\0';
}

static void put_little_endian(oc_wire_writer *out, uint64_t bits, size_t size) {
  for (size_t i = 0; i < size; i++) {
    uint8_t byte = (uint8_t)(bits >> 8 * i);
    oc_wire_put(out, &byte, 1);
  }
}

static void put_real(parser *in, const ProtobufCFieldDescriptor *about, char *text) {
  drop_float_suffix(text);
  double real = 0;
  if (!oc_parse_real(&real, in->lexer.guard, text))
    oc_lexer_expected(&in->lexer, "a number", about->name);
  if (about->type == PROTOBUF_C_TYPE_DOUBLE) {
    uint64_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    put_little_endian(&in->out, bits, sizeof bits);
  } else {
    float narrow = (float)real;
    uint32_t bits = 0;
    memcpy(&bits, &narrow, sizeof bits);
    put_little_endian(&in->out, bits, sizeof bits);
  }
}

/* Of the text from `first` on that has been read, less any comment after the last quote. */
static void check_encoding(const parser *in, const uint8_t *first) {
  const oc_lexer *lexer = &in->lexer;
  const uint8_t *end = lexer->at;
  while (end[-1] != '"' && end[-1] != '\'') end--;
  oc_bytes_view text = {lexer->start, (size_t)(lexer->end - lexer->start)};
  oc_check_utf8(lexer->guard, text, (oc_bytes_view){first, (size_t)(end - first)});
}

/* One byte past what the scan keeps is enough for it to leave the field out, or to refuse it. */
static void read_string(parser *in, const ProtobufCFieldDescriptor *about) {
  size_t start = oc_wire_open(&in->out, about->id);
  size_t kept = about->type == PROTOBUF_C_TYPE_STRING ? (size_t)OC_MAX_NAME : OC_MAX_PAYLOAD;
  const uint8_t *first = in->lexer.at;
  if (!oc_lexer_string(&in->lexer, &in->out, kept + 1))
    oc_lexer_expected(&in->lexer, "a quoted string", about->name);
  oc_wire_close(&in->out, start);
  if (about->type == PROTOBUF_C_TYPE_STRING) check_encoding(in, first);
}

static void read_number(parser *in, const ProtobufCFieldDescriptor *about) {
  oc_word word = oc_lexer_word(&in->lexer);
  ProtobufCWireType type = oc_wire_type(about->type);
  oc_wire_put_tag(&in->out, about->id, type);
  if (type == PROTOBUF_C_WIRE_TYPE_VARINT)
    put_varint(in, about, word.text);
  else
    put_real(in, about, word.text);
}

static void read_fields(parser *in, const ProtobufCMessageDescriptor *type, const char *name,
                        int close);

static void read_message(parser *in, field target) {
  bool braces = oc_lexer_accept(&in->lexer, '{');
  if (!braces && !oc_lexer_accept(&in->lexer, '<'))
    oc_lexer_expected(&in->lexer, "'{'", target.name);
  if (++in->depth > OC_MAX_NESTING)
    oc_lexer_fail(&in->lexer, OPCOST_ERROR_LIMIT,
                  oc_format(in->out.arena, "messages nest past the limit of %d", OC_MAX_NESTING));
  int closing = braces ? '}' : '>';
  if (target.about) {
    size_t start = oc_wire_open(&in->out, target.about->id);
    read_fields(in, target.about->descriptor, target.name, closing);
    oc_wire_close(&in->out, start);
  } else {
    read_fields(in, NULL, target.name, closing);
  }
  in->lexer.at++;
  in->depth--;
}

static void skip_value(parser *in, field target) {
  int next = oc_lexer_peek(&in->lexer);
  if (next == '{' || next == '<')
    read_message(in, target);
  else if (!oc_lexer_string(&in->lexer, &in->out, 0) && !oc_lexer_word(&in->lexer).text[0])
    oc_lexer_expected(&in->lexer, "a value", target.name);
}

static void read_value(parser *in, field target) {
  if (!target.about)
    skip_value(in, target);
  else if (target.about->type == PROTOBUF_C_TYPE_MESSAGE)
    read_message(in, target);
  else if (oc_wire_type(target.about->type) == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
    read_string(in, target.about);
  else
    read_number(in, target.about);
}

static void read_values(parser *in, field target) {
  bool repeated = !target.about || target.about->label == PROTOBUF_C_LABEL_REPEATED;
  if (!repeated || !oc_lexer_accept(&in->lexer, '[')) {
    read_value(in, target);
  } else if (!oc_lexer_accept(&in->lexer, ']')) {
    do read_value(in, target);
    while (oc_lexer_accept(&in->lexer, ','));
    if (!oc_lexer_accept(&in->lexer, ']')) oc_lexer_expected(&in->lexer, "',' or ']'", target.name);
  }
}

/* An extension, or the content of an Any, is named in brackets. No schema of ours has one. */
static oc_word read_name(parser *in, const char *owner) {
  if (!oc_lexer_accept(&in->lexer, '[')) return oc_lexer_word(&in->lexer);
  while (oc_lexer_word(&in->lexer).text[0] && oc_lexer_accept(&in->lexer, '/')) continue;
  if (!oc_lexer_accept(&in->lexer, ']')) oc_lexer_expected(&in->lexer, "']'", owner);
  return (oc_word){"[...]"};
}

/* A field that the schema lacks is skipped, unless it is one letter away from one that it has. Real
 * fields that close differ in a digit, as float8_val does from float_val. */
static const ProtobufCFieldDescriptor *
find_field(parser *in, const ProtobufCMessageDescriptor *type, const char *name) {
  const ProtobufCFieldDescriptor *about =
      protobuf_c_message_descriptor_get_field_by_name(type, name);
  if (about || strpbrk(name, "0123456789")) return about;
  oc_suggestion near = {.given = name};
  for (size_t i = 0; i < type->n_fields; i++) oc_suggest(&near, type->fields[i].name);
  if (near.best && near.distance <= 1)
    oc_lexer_fail(&in->lexer, OPCOST_ERROR_INPUT,
                  oc_format(in->out.arena, "a %s has no field '%s'%s", type->short_name, name,
                            oc_suggestion_text(&near)));
  return NULL;
}

/* `type` is NULL in a message that is skipped. `close` is negative at the top level. */
static void read_field(parser *in, const ProtobufCMessageDescriptor *type, const char *name,
                       int close) {
  oc_word word = read_name(in, name);
  if (!word.text[0])
    oc_lexer_expected(&in->lexer, close < 0 ? "a field" : "a field or a closing bracket", name);
  field target = {type ? find_field(in, type, word.text) : NULL, word.text};
  if (!oc_lexer_accept(&in->lexer, ':')) {
    int next = oc_lexer_peek(&in->lexer);
    if (next != '{' && next != '<' && next != '[')
      oc_lexer_expected(&in->lexer, "':' or '{'", word.text);
  }
  read_values(in, target);
  if (!oc_lexer_accept(&in->lexer, ',')) oc_lexer_accept(&in->lexer, ';');
}

/* Up to `close`, which is not taken. */
static void read_fields(parser *in, const ProtobufCMessageDescriptor *type, const char *name,
                        int close) {
  while (oc_lexer_peek(&in->lexer) != close) read_field(in, type, name, close);
}

static void skip_top_field(void *in) { read_field(in, NULL, "", -1); }

bool oc_skip_text_field(oc_arena *arena, oc_bytes_view *text) {
  parser in = {.lexer = oc_lexer_new(arena->guard, *text), .out = {.arena = arena}};
  if (oc_try(arena->guard, skip_top_field, &in) != OPCOST_OK) return false;
  *text = oc_after(*text, (size_t)(in.lexer.at - text->data));
  return true;
}

oc_bytes_view oc_text_to_wire(oc_arena *arena, const ProtobufCMessageDescriptor *type,
                              oc_bytes_view text) {
  parser in = {.lexer = oc_lexer_new(arena->guard, text), .out = {.arena = arena}};
  OC_RESERVE(arena, in.out.bytes, 1);
  read_fields(&in, type, type->short_name, -1);
  return (oc_bytes_view){in.out.bytes.items, in.out.bytes.count};
}
