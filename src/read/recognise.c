/* One protobuf's bytes often parse as an empty message of another. So a binary one is told by where
 * its first op type lies, and one in text format by the name of a top-level field. */
#include "read/recognise.h"

#include "read/common/encoding.h"
#include "read/common/gzip.h"
#include "read/common/node_count.h"
#include "read/foreign.h"
#include "read/protobuf/load.h"
#include "read/protobuf/survey.h"
#include "read/protobuf/text.h"
#include "read/protobuf/text_lexer.h"

enum { START_BYTES = 4096 }; /* of a file, which say what kind it is */

static const oc_file_format *binary_format(oc_file *file) {
  for (const oc_file_format *format = oc_file_formats; format->name; format++)
    if (format->op_path[0] && oc_leads_to_name(file, format->op_path)) return format;
  for (const oc_file_format *format = oc_file_formats; format->name; format++)
    if (format->matches_binary && format->matches_binary(file)) return format;
  return NULL;
}

/* The lexer itself skips the lines that start with '#': comments, or MLIR's attribute aliases. */
static oc_text_start skip_comments(oc_guard *guard, oc_bytes_view text) {
  oc_lexer lexer = oc_lexer_new(guard, text);
  oc_text_start start = {0};
  while (true) {
    oc_lexer_peek(&lexer);
    start.rest = (oc_bytes_view){lexer.at, (size_t)(lexer.end - lexer.at)};
    if (!oc_starts_with(start.rest, "//")) return start;
    start.has_slash_comment = true;
    while (lexer.at < lexer.end && *lexer.at != '\n') lexer.at++;
  }
}

static bool starts_with_field(oc_guard *guard, oc_bytes_view text,
                              const ProtobufCMessageDescriptor *message) {
  oc_lexer lexer = oc_lexer_new(guard, text);
  oc_word name = oc_lexer_word(&lexer);
  int next = oc_lexer_peek(&lexer);
  if (next != ':' && next != '{' && next != '<') return false;
  return protobuf_c_message_descriptor_get_field_by_name(message, name.text) != NULL;
}

/* Text can pass for several formats, such as a CSV file with the title "version: 2". */
static bool is_candidate(const oc_file_format *format, oc_wanted wanted) {
  if (wanted == OC_WANT_COSTS) return format->read_costs != NULL;
  return format->read_model || format->why_no_model;
}

static const oc_file_format *protobuf_with_field(oc_guard *guard, oc_bytes_view text,
                                                 oc_wanted wanted) {
  for (const oc_file_format *format = oc_file_formats; format->name; format++) {
    if (!format->message || !is_candidate(format, wanted)) continue;
    if (starts_with_field(guard, text, format->message)) return format;
  }
  return NULL;
}

static const oc_file_format *text_format(oc_arena *arena, oc_bytes_view text, oc_wanted wanted) {
  oc_text_start start = skip_comments(arena->guard, text);
  const oc_file_format *protobuf = protobuf_with_field(arena->guard, start.rest, wanted);
  if (protobuf) return protobuf;
  for (const oc_file_format *format = oc_file_formats; format->name; format++) {
    if (!format->matches_text || !is_candidate(format, wanted)) continue;
    if (format->matches_text(start)) return format;
  }
  /* A protobuf may start with fields that our schemas leave out. */
  while (!protobuf && oc_skip_text_field(arena, &start.rest))
    protobuf = protobuf_with_field(arena->guard, start.rest, wanted);
  return protobuf;
}

static void check_file_size(oc_guard *guard, const oc_file *file) {
  if (oc_file_size(file) > (uint64_t)OC_MAX_FILE_GIB << 30)
    oc_fail(guard, OPCOST_ERROR_LIMIT, "its size is past the limit of %d GiB", OC_MAX_FILE_GIB);
}

/* Text is read whole, so a very large one is first judged by its start. */
static void check_text_size(oc_arena *arena, oc_file *file, oc_wanted wanted) {
  enum { LARGE_BYTES = 64 << 20, JUDGED_BYTES = 1 << 20 };
  if (oc_file_size(file) < LARGE_BYTES) return;
  check_file_size(arena->guard, file);
  oc_bytes_view start = oc_file_peek(file, 0, JUDGED_BYTES);
  if (oc_looks_like_utf16(start)) return;
  const oc_file_format *format = text_format(arena, oc_plain_text(arena, start), wanted);
  if (format && format->check_size) format->check_size(arena->guard, oc_file_size(file));
}

/* Text that was copied from a terminal may hold colour codes, which make it pass for binary. */
static void refuse_control_character(oc_guard *guard, oc_bytes_view start) {
  enum { MIN_TEXT_BYTES = 12 };
  oc_bytes_view text = oc_first(start, oc_text_length(start));
  if (text.size < MIN_TEXT_BYTES || text.size == start.size) return;
  oc_fail(guard, OPCOST_ERROR_INPUT,
          "line %zu: not plain text: it has control characters, such as 0x%02X",
          oc_line_after(text), start.data[text.size]);
}

static const oc_file_format *recognise_binary(oc_arena *arena, oc_file *file) {
  const oc_file_format *format = binary_format(file);
  if (!format && !oc_foreign_by_name(file->path))
    refuse_control_character(arena->guard, oc_file_peek(file, 0, START_BYTES));
  if (!format || !format->message) return format;
  check_file_size(arena->guard, file);
  oc_load_protobuf(arena, file, format->schema, format->message);
  oc_check_node_messages(arena->guard, format->schema, format->message, file->bytes);
  return format;
}

static const oc_file_format *recognise_text(oc_arena *arena, oc_file *file, oc_wanted wanted) {
  check_text_size(arena, file, wanted);
  oc_arena *text_arena = oc_arena_child(arena);
  oc_bytes_view text = oc_plain_text(text_arena, oc_file_whole(text_arena, file));
  if (!oc_looks_like_text(text)) return recognise_binary(arena, file);
  oc_lexer lexer = oc_lexer_new(arena->guard, text);
  if (oc_lexer_peek(&lexer) < 0) oc_fail(arena->guard, OPCOST_ERROR_INPUT, "the file is empty");
  const oc_file_format *format = text_format(arena, text, wanted);
  if (!format || !format->message) {
    oc_file_replace(file, text);
    return format;
  }
  oc_check_node_lines(arena->guard, text, format->schema->node_lines);
  oc_file_replace(file, oc_text_to_wire(arena, format->message, text));
  oc_arena_free(text_arena);
  return format;
}

const oc_file_format *oc_recognise(oc_arena *arena, oc_file *file, oc_wanted wanted) {
  oc_gunzip(arena, file);
  for (const oc_file_format *format = oc_file_formats; format->name; format++)
    if (format->matches_archive && format->matches_archive(arena, file)) return format;
  oc_bytes_view start = oc_file_peek(file, 0, START_BYTES);
  if (!start.size) oc_fail(arena->guard, OPCOST_ERROR_INPUT, "the file is empty");
  const char *advice = oc_foreign_by_content(start);
  if (advice) oc_fail(arena->guard, OPCOST_ERROR_INPUT, "%s", advice);
  if (oc_looks_like_text(start) || oc_looks_like_utf16(start))
    return recognise_text(arena, file, wanted);
  return recognise_binary(arena, file);
}
