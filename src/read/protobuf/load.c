/* Small fields are copied as they are. Large ones are entered, shortened or left out. Nothing is
 * refused here: the start of a damaged field is copied too, and unpacking reports it. */
#include "read/protobuf/load.h"

#include "base/limits.h"
#include "graph/tensor.h"
#include "read/common/buffer.h"
#include "read/protobuf/file_fields.h"

/* A larger tensor is entered, since its elements may be of a dtype of which few are kept. */
enum { SMALL_TENSOR_BYTES = 512 };

/* From `copy_offset` on, the copy has the file's bytes from `file_offset` on. */
typedef struct excerpt {
  size_t copy_offset;
  uint64_t file_offset;
} excerpt;

typedef struct oc_excerpts {
  OC_LIST(excerpt) list;
  uint64_t file_size;
} oc_excerpts;

typedef struct loader {
  oc_arena *arena;
  oc_file *file;
  const oc_schema *schema;
  oc_buffer copy;
  oc_excerpts *excerpts;
  oc_range pending; /* to be kept, and not yet copied */
} loader;

static void start_excerpt(loader *in, uint64_t file_offset) {
  *OC_PUSH(in->arena, in->excerpts->list) = (excerpt){in->copy.size, file_offset};
}

static void flush(loader *in) {
  size_t size = (size_t)oc_range_size(in->pending);
  if (!size) return;
  start_excerpt(in, in->pending.start);
  oc_file_copy(in->file, oc_buffer_room(&in->copy, size), in->pending.start, size);
  in->copy.size += size;
  in->pending.start = in->pending.end;
}

static void keep(loader *in, oc_range range) {
  if (range.start != in->pending.end) {
    flush(in);
    in->pending.start = range.start;
  }
  in->pending.end = range.end;
}

static oc_range first_of(oc_range range, uint64_t count) {
  if (oc_range_size(range) > count) range.end = range.start + count;
  return range;
}

/* Starts a field whose length will differ from the file's. Pass the result to close_field(). */
static size_t open_field(loader *in, uint32_t number, uint64_t file_offset) {
  flush(in);
  start_excerpt(in, file_offset);
  in->copy.size += oc_wire_write_start(oc_buffer_room(&in->copy, OC_WIRE_LONGEST_START), number);
  return in->copy.size;
}

static void close_field(loader *in, size_t value_start) {
  flush(in);
  oc_wire_write_length((uint8_t *)*in->copy.data + value_start, in->copy.size - value_start);
}

static void load_message(loader *in, const ProtobufCMessageDescriptor *type, oc_range rest,
                         int depth);

static void load_large_field(loader *in, const ProtobufCFieldDescriptor *about,
                             const oc_file_field *field, oc_range whole, int depth) {
  bool is_list_of_numbers = oc_wire_type(about->type) != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
  bool is_prefixed = field->type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
  if (is_list_of_numbers || !is_prefixed || depth > OC_MAX_NESTING) {
    keep(in, whole);
    return;
  }
  size_t value_start = open_field(in, field->number, whole.start);
  if (about->type == PROTOBUF_C_TYPE_MESSAGE)
    load_message(in, about->descriptor, field->value, depth + 1);
  else /* one byte too many is enough for unpacking to leave a text out, or to refuse it */
    keep(in, first_of(field->value, OC_MAX_PAYLOAD + 1));
  close_field(in, value_start);
}

/* Whether a field is copied as it is. */
static bool is_small(const loader *in, const ProtobufCMessageDescriptor *type, uint32_t number,
                     uint64_t size) {
  if (size <= SMALL_TENSOR_BYTES) return true;
  if (size > OC_MAX_PAYLOAD) return false;
  const ProtobufCFieldDescriptor *about = oc_field_of(type, number);
  return !about || about->descriptor != in->schema->tensor;
}

/* A fast path: takes at once the small fields that lie within the next OC_MAX_PAYLOAD bytes. */
static void keep_small_fields(loader *in, const ProtobufCMessageDescriptor *type, oc_range *rest) {
  oc_bytes_view ahead = oc_peek_range(in->file, *rest, OC_MAX_PAYLOAD);
  const uint8_t *start = ahead.data;
  size_t size = 0;
  oc_wire_field field;
  while (oc_wire_next(&field, &ahead) == OC_WIRE_OK && is_small(in, type, field.number, field.size))
    size = (size_t)(ahead.data - start);
  keep(in, first_of(*rest, size));
  rest->start += size;
}

/* The bytes of elements that are kept of a tensor, given its field with the dtype. */
static uint64_t payload_limit(const loader *in, const oc_file_field *dtype_field) {
  bool is_one_byte =
      dtype_field->type == PROTOBUF_C_WIRE_TYPE_VARINT && oc_range_size(dtype_field->value) == 1;
  if (!is_one_byte) return OC_MAX_PAYLOAD;
  oc_dtype dtype = in->schema->dtype_of(oc_peek_range(in->file, dtype_field->value, 1).data[0]);
  return oc_value_limit(dtype) == OC_MAX_OTHER_VALUES ? SMALL_TENSOR_BYTES : OC_MAX_PAYLOAD;
}

static void load_message(loader *in, const ProtobufCMessageDescriptor *type, oc_range rest,
                         int depth) {
  bool is_tensor = type == in->schema->tensor;
  uint64_t payload_bytes = 0; /* of a tensor's elements, so far */
  uint64_t most_payload_bytes = OC_MAX_PAYLOAD;
  while (oc_range_size(rest)) {
    oc_range whole = rest;
    oc_file_field field;
    if (oc_file_next_field(&field, in->file, &rest) != OC_WIRE_OK) {
      keep(in, first_of(whole, OC_WIRE_LONGEST_START));
      return;
    }
    whole.end = rest.start;
    if (is_tensor && field.number == in->schema->dtype_field)
      most_payload_bytes = payload_limit(in, &field);
    if (oc_holds_elements(in->schema, type, field.number)) {
      payload_bytes += oc_range_size(field.value);
      if (payload_bytes > most_payload_bytes) continue;
    }
    if (is_small(in, type, field.number, oc_range_size(field.value))) {
      keep(in, whole);
      if (!is_tensor) keep_small_fields(in, type, &rest);
      continue;
    }
    const ProtobufCFieldDescriptor *about = oc_field_of(type, field.number);
    if (about) load_large_field(in, about, &field, whole, depth);
  }
}

void oc_load_protobuf(oc_arena *arena, oc_file *file, const oc_schema *schema,
                      const ProtobufCMessageDescriptor *type) {
  if (!file->disk) return;
  loader in = {.arena = arena,
               .file = file,
               .schema = schema,
               .copy = oc_buffer_new(arena),
               .excerpts = OC_NEW(arena, oc_excerpts, 1)};
  in.excerpts->file_size = oc_file_size(file);
  load_message(&in, type, oc_whole_range(file), 0);
  flush(&in);
  oc_file_replace(file, oc_buffer_finish(&in.copy));
  file->excerpts = in.excerpts;
}

uint64_t oc_original_offset(const oc_file *file, size_t offset) {
  excerpt within = {0};
  for (size_t i = 0; file->excerpts && i < file->excerpts->list.count; i++) {
    excerpt each = file->excerpts->list.items[i];
    if (each.copy_offset <= offset) within = each;
  }
  return within.file_offset + (offset - within.copy_offset);
}

uint64_t oc_original_size(const oc_file *file) {
  return file->excerpts ? file->excerpts->file_size : file->bytes.size;
}
