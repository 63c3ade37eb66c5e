/* The Lua module opcost.report_file, which reads a saved JSON report. Its nodes are parsed one at a
 * time and only some of their fields are kept, to save memory. */
#include "command/command.h"

#include "command/scratch.h"
#include "read/common/encoding.h"
#include "read/common/gzip.h"
#include "read/common/jansson_values.h"

#include <inttypes.h>

enum { COLUMNS = 3 }; /* the argument */

typedef struct reader {
  lua_State *L;
  oc_arena *arena;
  const char *path; /* NULL if `file` has the bytes already */
  oc_file file;
  uint64_t offset;
  void **summary, **key, **value; /* each holds a json_t */
  bool has_totals;
  lua_Integer node_count; /* -1 until the list is met */
} reader;

static _Noreturn void invalid(const reader *in, const char *problem) {
  oc_fail(in->arena->guard, OPCOST_ERROR_INPUT, "at byte %" PRIu64 ": %s", in->offset, problem);
}

/* Returns the next byte, or -1 at the end. */
static int skip_space(reader *in) {
  while (true) {
    oc_bytes_view next = oc_file_peek(&in->file, in->offset, 1);
    if (!next.size) return -1;
    if (!*next.data || !strchr(" \t\r\n", *next.data)) return *next.data;
    in->offset++;
  }
}

static bool take_mark(reader *in, char mark) {
  bool found = skip_space(in) == mark;
  if (found) in->offset++;
  return found;
}

static void expect(reader *in, char mark) {
  if (!take_mark(in, mark))
    invalid(in, oc_format(in->arena, "'%c' expected; is it truncated?", mark));
}

static size_t supply(void *buffer, size_t size, void *argument) {
  reader *in = argument;
  size_t count = oc_file_read(&in->file, buffer, in->offset, size);
  in->offset += count;
  return count;
}

/* Parses the next value into the slot, in place of what that held. */
static json_t *take_value(reader *in, void **slot) {
  size_t flags = JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL;
  uint64_t start = in->offset;
  json_error_t error;
  json_decref(*slot);
  *slot = json_load_callback(supply, in, flags, &error);
  in->offset = start + (uint64_t)error.position; /* Jansson reads ahead */
  if (*slot) return *slot;
  invalid(in, json_error_code(&error) == json_error_invalid_utf8 ? OC_NOT_UTF8 : error.text);
}

static void push_cell(lua_State *L, const json_t *value) {
  int64_t whole = 0;
  if (json_is_string(value))
    lua_pushlstring(L, json_string_value(value), json_string_length(value));
  else if (oc_json_whole(&whole, value))
    lua_pushinteger(L, whole);
  else
    lua_pushboolean(L, json_is_true(value));
}

static void add_node(reader *in, const json_t *node) {
  lua_State *L = in->L;
  in->node_count++;
  for (lua_pushnil(L); lua_next(L, COLUMNS); lua_pop(L, 1)) {
    push_cell(L, json_object_get(node, lua_tostring(L, -2)));
    lua_rawseti(L, -2, in->node_count);
  }
}

/* After the opening bracket. */
static void take_nodes(reader *in) {
  in->node_count = 0;
  if (take_mark(in, ']')) return;
  do add_node(in, take_value(in, in->value));
  while (take_mark(in, ','));
  expect(in, ']');
}

static void take_member(reader *in) {
  const char *key = json_string_value(take_value(in, in->key));
  if (!key) invalid(in, "a key expected");
  expect(in, ':');
  if (strcmp(key, "totals") == 0) in->has_totals = true;
  if (strcmp(key, "nodes") == 0 && take_mark(in, '['))
    take_nodes(in);
  else if (json_object_set(*in->summary, key, take_value(in, in->value)) != 0)
    invalid(in, "out of memory");
}

static void open_text(reader *in) {
  enum { START_BYTES = 16 };
  if (in->path) in->file = oc_file_open(in->arena, in->path);
  oc_gunzip(in->arena, &in->file);
  oc_bytes_view start = oc_file_peek(&in->file, 0, START_BYTES);
  if (oc_looks_like_utf16(start))
    oc_file_replace(&in->file, oc_plain_text(in->arena, oc_file_whole(in->arena, &in->file)));
  else
    in->offset = start.size - oc_plain_text(in->arena, start).size; /* after any byte order mark */
}

static void take_report(void *argument) {
  reader *in = argument;
  in->key = oc_defer(in->arena, oc_json_release);
  in->value = oc_defer(in->arena, oc_json_release);
  in->summary = oc_defer(in->arena, oc_json_release);
  *in->summary = json_object();
  open_text(in);
  expect(in, '{');
  do take_member(in);
  while (take_mark(in, ','));
  expect(in, '}');
  if (skip_space(in) >= 0) invalid(in, "text after its end");
}

static int add_to_buffer(const char *text, size_t size, void *buffer) {
  luaL_addlstring(buffer, text, size);
  return 0;
}

/* read(path, bytes or nil, columns) returns the report without its nodes, as JSON, and the number
 * of nodes if it lists any. `columns` has an empty list for each wanted field of a node, which gets
 * its strings, whole numbers and booleans, and false for all else. It returns nothing for a file
 * that is no report: op records are JSON too, but have no totals. */
static int read_report(lua_State *L) {
  reader in = {.L = L, .node_count = -1};
  if (lua_isnoneornil(L, 2))
    in.path = luaL_checkstring(L, 1);
  else
    in.file.bytes = oc_check_bytes(L, 2);
  luaL_checktype(L, COLUMNS, LUA_TTABLE);
  in.arena = oc_push_scratch(L);
  opcost_status status = oc_try(in.arena->guard, take_report, &in);
  if (!in.has_totals) return 0;
  if (status != OPCOST_OK) {
    lua_pushstring(L, in.arena->guard->message);
    return lua_error(L);
  }
  luaL_Buffer summary;
  luaL_buffinit(L, &summary);
  json_dump_callback(*in.summary, add_to_buffer, &summary, JSON_COMPACT);
  luaL_pushresult(&summary);
  if (in.node_count < 0) return 1;
  lua_pushinteger(L, in.node_count);
  return 2;
}

int luaopen_opcost_report_file(lua_State *L) {
  static const luaL_Reg functions[] = {{"read", read_report}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
