#include "read/common/json_stream.h"

#include "base/limits.h"
#include "read/common/encoding.h"
#include "read/common/jansson_values.h"

#include <errno.h>
#include <string.h>

static void advance(oc_json_stream *stream, size_t count) {
  for (size_t i = 0; i < count; i++) stream->lines += stream->rest.data[i] == '\n';
  stream->rest = oc_after(stream->rest, count);
}

/* Returns the first byte that is not among `ignored`, or -1 at the end. */
static int skip(oc_json_stream *stream, const char *ignored) {
  while (stream->rest.size && *stream->rest.data && strchr(ignored, *stream->rest.data))
    advance(stream, 1);
  return stream->rest.size ? *stream->rest.data : -1;
}

oc_json_stream oc_json_open(oc_arena *arena, oc_bytes_view text) {
  oc_json_stream stream = {
      .guard = arena->guard, .rest = text, .current = oc_defer(arena, oc_json_release)};
  stream.in_array = skip(&stream, " \t\r\n") == '[';
  if (stream.in_array) advance(&stream, 1);
  return stream;
}

static _Noreturn void invalid(const oc_json_stream *stream, const json_error_t *error) {
  /* Jansson reports most failed allocations as errors of syntax. */
  if (errno == ENOMEM) oc_fail(stream->guard, OPCOST_ERROR_MEMORY, "out of memory");
  if (error->position >= OC_MAX_RECORD)
    oc_fail(stream->guard, OPCOST_ERROR_LIMIT, "line %zu: an object past the limit of %d MiB",
            stream->line, OC_MAX_RECORD >> 20);
  if (json_error_code(error) == json_error_invalid_utf8)
    oc_fail(stream->guard, OPCOST_ERROR_INPUT, "line %zu: " OC_NOT_UTF8,
            stream->lines + (size_t)error->line);
  if (error->line > 1)
    oc_fail(stream->guard, OPCOST_ERROR_INPUT,
            "line %zu: the object is not valid JSON: on line %zu, %s", stream->line,
            stream->lines + (size_t)error->line, error->text);
  oc_fail(stream->guard, OPCOST_ERROR_INPUT, "line %zu, column %d: not valid JSON: %s",
          stream->line, error->column, error->text);
}

json_t *oc_json_next(oc_json_stream *stream) {
  json_decref(*stream->current);
  *stream->current = NULL;
  int next = skip(stream, " \t\r\n,");
  if (next == ']' && stream->in_array) {
    stream->in_array = false;
    advance(stream, 1);
    next = skip(stream, " \t\r\n");
  }
  stream->line = stream->lines + 1;
  if (next < 0 && !stream->in_array) return NULL;
  if (next < 0)
    oc_fail(stream->guard, OPCOST_ERROR_INPUT, "line %zu: truncated: the JSON array is not closed",
            stream->line);
  if (next != '{')
    oc_fail(stream->guard, OPCOST_ERROR_INPUT, "line %zu: a JSON object expected", stream->line);

  json_error_t error;
  oc_bytes_view text = oc_first(stream->rest, OC_MAX_RECORD);
  errno = 0;
  *stream->current = json_loadb((const char *)text.data, text.size,
                                JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &error);
  if (!*stream->current) invalid(stream, &error);
  advance(stream, (size_t)error.position);
  return *stream->current;
}
