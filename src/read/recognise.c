/* One protobuf's bytes often parse as an empty message of another. So a binary one is told by where
 * its first op type lies, and one in text format by the name of a top-level field. */
#include "read/recognise.h"

#include "read/common/encoding.h"
#include "read/common/gzip.h"
#include "read/common/node_count.h"
#include "read/foreign.h"
#include "read/protobuf/survey.h"
#include "read/protobuf/text.h"
#include "read/protobuf/text_lexer.h"

static const oc_file_format *binary_format(oc_bytes_view bytes) {
  for (const oc_file_format *format = oc_file_formats; format->name; format++)
    if (format->op_path[0] && oc_leads_to_name(bytes, format->op_path)) return format;
  for (const oc_file_format *format = oc_file_formats; format->name; format++)
    if (format->matches_binary && format->matches_binary(bytes)) return format;
  return NULL;
}

/* The lexer itself skips the lines that start with '#': comments, or MLIR's attribute aliases. */
static oc_text_start skip_comments(oc_guard *guard, oc_bytes_view text) {
  oc_lexer lexer = oc_lexer_new(guard, text);
  if (oc_lexer_peek(&lexer) < 0) oc_fail(guard, OPCOST_ERROR_INPUT, "the file is empty");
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

static const oc_file_format *text_format(oc_guard *guard, oc_bytes_view text, oc_wanted wanted) {
  oc_text_start start = skip_comments(guard, text);
  for (const oc_file_format *format = oc_file_formats; format->name; format++) {
    if (!is_candidate(format, wanted)) continue;
    if (format->message && starts_with_field(guard, start.rest, format->message)) return format;
    if (format->matches_text && format->matches_text(start)) return format;
  }
  return NULL;
}

static const oc_file_format *recognise_binary(oc_guard *guard, oc_bytes_view bytes) {
  const oc_file_format *format = binary_format(bytes);
  if (format && format->message)
    oc_check_node_messages(guard, format->schema, format->message, bytes);
  return format;
}

static const oc_file_format *recognise_text(oc_arena *arena, oc_file *file, oc_bytes_view text,
                                            oc_wanted wanted) {
  const oc_file_format *format = text_format(arena->guard, text, wanted);
  if (format && format->message) {
    oc_check_node_lines(arena->guard, text, format->schema->node_lines);
    text = oc_text_to_wire(arena, format->message, text);
  }
  oc_file_replace(file, text);
  return format;
}

const oc_file_format *oc_recognise(oc_arena *arena, oc_file *file, oc_wanted wanted) {
  oc_gunzip(arena, file);
  if (!file->bytes.size) oc_fail(arena->guard, OPCOST_ERROR_INPUT, "the file is empty");
  for (const oc_file_format *format = oc_file_formats; format->name; format++)
    if (format->matches_archive && format->matches_archive(arena, file)) return format;
  const char *advice = oc_foreign_by_content(file->bytes);
  if (advice) oc_fail(arena->guard, OPCOST_ERROR_INPUT, "%s", advice);
  oc_bytes_view text = oc_plain_text(arena, file->bytes);
  if (oc_looks_like_text(text)) return recognise_text(arena, file, text, wanted);
  return recognise_binary(arena->guard, file->bytes);
}
