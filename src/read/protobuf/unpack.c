#include "read/protobuf/unpack.h"

#include "base/limits.h"
#include "read/protobuf/load.h"

#include <inttypes.h>

/* The scan of one message. */
typedef struct scan {
  oc_decoder *decoder;
  const ProtobufCMessageDescriptor *type;
  oc_parts *const *aside;
  int depth;
  bool large;           /* enough that packing its repeated numbers pays */
  size_t payload_bytes; /* of a tensor's elements, so far */
  oc_bytes_view run;    /* fields that are kept as they are, and not yet written out */
  uint32_t packing;     /* the field whose numbers are being packed, or 0, */
  size_t packed_at;     /* and where they start */
} scan;

oc_arena *oc_message_arena(oc_arena *parent) {
  oc_arena *arena = oc_arena_child(parent);
  arena->limit = OC_MAX_MESSAGE_MEMORY;
  return arena;
}

oc_decoder oc_decoder_new(oc_arena *scratch, oc_file *file, const oc_schema *schema) {
  return (oc_decoder){scratch->guard, scratch, file, schema, {.arena = oc_message_arena(scratch)}};
}

static _Noreturn void damaged(const scan *in, const uint8_t *at, const char *problem) {
  const oc_file *file = in->decoder->file;
  size_t offset = (uintptr_t)at - (uintptr_t)file->bytes.data;
  bool is_in_merged_copy = offset > file->bytes.size;
  if (is_in_merged_copy)
    oc_fail(in->decoder->guard, OPCOST_ERROR_INPUT, "damaged in a %s: %s", in->type->short_name,
            problem);
  oc_fail(in->decoder->guard, OPCOST_ERROR_INPUT, "damaged at byte %" PRIu64 ", in a %s: %s",
          oc_original_offset(file, offset), in->type->short_name, problem);
}

static _Noreturn void cut_short(const scan *in, const uint8_t *at, const uint8_t *end) {
  const oc_file *file = in->decoder->file;
  if (end != file->bytes.data + file->bytes.size)
    damaged(in, at, "a field runs past the end of its message");
  oc_fail(in->decoder->guard, OPCOST_ERROR_INPUT,
          "truncated: it ends after %" PRIu64
          " bytes, within the field of a %s that starts at byte %" PRIu64,
          oc_original_size(file), in->type->short_name,
          oc_original_offset(file, (size_t)(at - file->bytes.data)));
}

static bool has_right_type(const ProtobufCFieldDescriptor *about, const oc_wire_field *field) {
  bool packed = about->label == PROTOBUF_C_LABEL_REPEATED &&
                field->type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
  return packed || field->type == oc_wire_type(about->type);
}

static void check_field(const scan *in, const ProtobufCFieldDescriptor *about,
                        const oc_wire_field *field, const uint8_t *at) {
  if (!has_right_type(about, field))
    damaged(in, at, oc_format(in->decoder->kept.arena, "'%s' has the wrong type", about->name));
  if (about->type == PROTOBUF_C_TYPE_STRING && field->value.size > OC_MAX_NAME)
    oc_fail(in->decoder->guard, OPCOST_ERROR_LIMIT,
            "the '%s' of a %s, '%.40s...', is past the limit of %d bytes", about->name,
            in->type->short_name, (const char *)field->value.data, OC_MAX_NAME);
}

/* False unless the caller takes this field one occurrence at a time. */
static bool set_aside(const scan *in, const ProtobufCFieldDescriptor *about, oc_bytes_view value,
                      oc_bytes_view whole) {
  for (oc_parts *const *each = in->aside; each && *each; each++) {
    oc_parts *parts = *each;
    if (parts->member != about->offset) continue;
    if (!parts->count) parts->span.data = whole.data;
    parts->number = about->id;
    parts->span.size = (size_t)(whole.data + whole.size - parts->span.data);
    parts->last = value;
    if (++parts->count > OC_MAX_NODES)
      oc_fail(in->decoder->guard, OPCOST_ERROR_LIMIT, "a %s has more of '%s' than the limit of %d",
              in->type->short_name, about->name, OC_MAX_NODES);
    return true;
  }
  return false;
}

static bool is_excess_payload(scan *in, const oc_wire_field *field) {
  if (!oc_holds_elements(in->decoder->schema, in->type, field->number)) return false;
  in->payload_bytes += field->value.size;
  return in->payload_bytes > OC_MAX_PAYLOAD;
}

/* Writes out what is pending. */
static void flush(scan *in) {
  if (in->packing) oc_wire_close(&in->decoder->kept, in->packed_at);
  oc_wire_put(&in->decoder->kept, in->run.data, in->run.size);
  in->run.size = 0;
  in->packing = 0;
}

static void keep_as_it_is(scan *in, oc_bytes_view bytes) {
  bool leaves_gap = in->run.size && in->run.data + in->run.size != bytes.data;
  if (in->packing || leaves_gap) flush(in);
  if (!in->run.size) in->run.data = bytes.data;
  in->run.size += bytes.size;
}

/* protobuf-c spends some 60 bytes on each number that comes as a field of its own, and a tree
 * ensemble has millions. */
static void keep_packed(scan *in, const oc_wire_field *field) {
  if (in->packing != field->number) {
    flush(in);
    in->packing = field->number;
    in->packed_at = oc_wire_open(&in->decoder->kept, field->number);
  }
  oc_wire_put(&in->decoder->kept, field->value.data, field->value.size);
}

static void scan_message(scan *in, oc_bytes_view rest);

/* With no bytes to scan, it also writes an empty field of another type. */
static void keep_nested(scan *in, const ProtobufCFieldDescriptor *about, oc_bytes_view message) {
  scan inner = {.decoder = in->decoder, .type = about->descriptor, .depth = in->depth + 1};
  flush(in);
  size_t start = oc_wire_open(&in->decoder->kept, about->id);
  scan_message(&inner, message);
  flush(&inner);
  oc_wire_close(&in->decoder->kept, start);
}

static void keep_field(scan *in, const ProtobufCFieldDescriptor *about, const oc_wire_field *field,
                       oc_bytes_view whole) {
  if (is_excess_payload(in, field)) return;
  bool is_lone_number = about->label == PROTOBUF_C_LABEL_REPEATED &&
                        field->type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
  if (about->type == PROTOBUF_C_TYPE_MESSAGE)
    keep_nested(in, about, field->value);
  else if (about->type == PROTOBUF_C_TYPE_BYTES && field->value.size > OC_MAX_PAYLOAD)
    keep_nested(in, about, (oc_bytes_view){0});
  else if (in->large && is_lone_number)
    keep_packed(in, field);
  else
    keep_as_it_is(in, whole);
}

static void scan_message(scan *in, oc_bytes_view rest) {
  if (rest.size && in->depth > OC_MAX_NESTING)
    oc_fail(in->decoder->guard, OPCOST_ERROR_LIMIT, "messages nest past the limit of %d, in a %s",
            OC_MAX_NESTING, in->type->short_name);
  in->large = rest.size > OC_MAX_PAYLOAD;
  while (rest.size) {
    oc_bytes_view whole = rest;
    oc_wire_field field;
    oc_wire_status status = oc_wire_next(&field, &rest);
    if (status == OC_WIRE_CUT) cut_short(in, whole.data, whole.data + whole.size);
    if (status == OC_WIRE_INVALID) damaged(in, whole.data, "no protobuf field starts like this");
    whole.size -= rest.size;
    const ProtobufCFieldDescriptor *about = oc_field_of(in->type, field.number);
    if (!about) continue;
    check_field(in, about, &field, whole.data);
    if (!set_aside(in, about, field.value, whole)) keep_field(in, about, &field, whole);
  }
}

void oc_split(oc_decoder *decoder, const ProtobufCMessageDescriptor *type, oc_bytes_view message,
              oc_parts *const *aside) {
  decoder->kept.bytes.count = 0;
  scan_message(&(scan){.decoder = decoder, .type = type, .aside = aside}, message);
}

static void *allocate(void *arena, size_t size) { return oc_alloc(arena, size, 1); }

static void leave_to_arena(void *arena, void *memory) {
  (void)arena;
  (void)memory;
}

void *oc_unpack(oc_decoder *decoder, oc_arena *arena, const ProtobufCMessageDescriptor *type,
                oc_bytes_view message, oc_parts *const *aside) {
  scan top = {.decoder = decoder, .type = type, .aside = aside};
  decoder->kept.bytes.count = 0;
  scan_message(&top, message);
  oc_bytes_view kept = top.run; /* often all that there is, and then it needs no copy */
  if (decoder->kept.bytes.count) {
    flush(&top);
    kept = (oc_bytes_view){decoder->kept.bytes.items, decoder->kept.bytes.count};
  }
  ProtobufCAllocator allocator = {allocate, leave_to_arena, arena};
  void *unpacked = protobuf_c_message_unpack(type, &allocator, kept.size, kept.data);
  if (!unpacked) damaged(&top, message.data, "a number in it is not valid");
  return unpacked;
}

bool oc_next_part(oc_bytes_view *out, oc_parts *parts) {
  oc_wire_field field;
  while (parts->span.size && oc_wire_next(&field, &parts->span) == OC_WIRE_OK)
    if (field.number == parts->number) {
      *out = field.value;
      return true;
    }
  return false;
}

oc_bytes_view oc_merged_parts(oc_decoder *decoder, oc_parts parts) {
  if (parts.count < 2) return parts.last;
  oc_wire_writer merged = {.arena = decoder->scratch};
  for (oc_bytes_view part; oc_next_part(&part, &parts);) oc_wire_put(&merged, part.data, part.size);
  return (oc_bytes_view){merged.bytes.items, merged.bytes.count};
}
