/* The Lua module opcost.csv: the library's reader of spreadsheets' files. */
#include "command/command.h"

#include "command/scratch.h"
#include "read/common/encoding.h"
#include "read/measurements/columns.h"
#include "read/measurements/csv.h"

typedef struct reading {
  oc_arena *arena;
  oc_bytes_view bytes;
  oc_csv table;
  const char *name; /* of a column */
  /* The cell that is being read as a number. */
  const oc_csv_row *row;
  size_t column;
  double number;
  bool is_number;
} reading;

/* Runs `step` on argument 1. What it makes is freed when the calling function ends. */
static reading read_with(lua_State *L, void (*step)(void *)) {
  reading in = {.bytes = oc_check_bytes(L, 1)};
  in.arena = oc_push_scratch(L);
  oc_run_guarded(L, in.arena, step, &in);
  return in;
}

static void decode(void *argument) {
  reading *in = argument;
  in->bytes = oc_plain_text(in->arena, in->bytes);
}

static void split(void *argument) {
  reading *in = argument;
  static const char *const keys[] = {"op", "model", "name", NULL};
  in->table = oc_csv_read(in->arena, in->bytes, keys);
}

static void name_column(void *argument) {
  reading *in = argument;
  in->name = oc_column_name(in->arena, (const char *)in->bytes.data);
}

static void parse_number(void *argument) {
  reading *in = argument;
  in->is_number = oc_csv_number(&in->number, &in->table, in->row, in->column);
}

static void push_number(lua_State *L, reading *in) {
  if (oc_try(in->arena->guard, parse_number, in) != OPCOST_OK)
    lua_pushstring(L, in->arena->guard->message);
  else if (in->is_number)
    lua_pushnumber(L, in->number);
  else
    lua_pushnil(L);
}

static void push_row(lua_State *L, reading *in, const oc_csv_row *row) {
  lua_createtable(L, (int)row->cells.count, 2);
  lua_pushinteger(L, (lua_Integer)row->line);
  lua_setfield(L, -2, "line");
  lua_newtable(L);
  in->row = row;
  for (in->column = 0; in->column < row->cells.count; in->column++) {
    lua_pushstring(L, oc_csv_cell(row, in->column));
    lua_rawseti(L, -3, (lua_Integer)in->column + 1);
    push_number(L, in);
    lua_rawseti(L, -2, (lua_Integer)in->column + 1);
  }
  lua_setfield(L, -2, "numbers");
}

/* read(bytes) returns the header, which holds the names of the columns, and a list of the rows
 * below it. A row is a list of its cells, with its `line`, and `numbers`: by column, the cell's
 * number, or why it could be either of two.
 */
static int read_table(lua_State *L) {
  reading in = read_with(L, split);
  push_row(L, &in, &in.table.header);
  lua_createtable(L, (int)in.table.rows.count, 0);
  for (size_t i = 0; i < in.table.rows.count; i++) {
    push_row(L, &in, &in.table.rows.items[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 2;
}

/* plain_text(bytes) drops a byte order mark, and turns UTF-16 into UTF-8. */
static int plain_text(lua_State *L) {
  reading in = read_with(L, decode);
  lua_pushlstring(L, (const char *)in.bytes.data, in.bytes.size);
  return 1;
}

/* column_name(title) is the name that read() gives a column of that title. */
static int column_name(lua_State *L) {
  reading in = read_with(L, name_column);
  lua_pushstring(L, in.name);
  return 1;
}

int luaopen_opcost_csv(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"read", read_table}, {"plain_text", plain_text}, {"column_name", column_name}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
