#include "api/document.h"

#include <math.h>
#include <string.h>

#include "api/fields.h"
#include "api/lua_json.h"

struct oc_document {
  lua_State *L;    /* the script's. Tables that are open lie on its stack. */
  oc_arena *arena; /* holds the JSON text; NULL for Lua tables */
  OC_LIST(char) text;
  int depth;        /* how many objects and lists are open */
  bool after_value; /* so the next one needs a comma */
};

/* ---- JSON text. Going through a tree of Jansson's takes ten times as long on a large report, so
 * only reals and texts that need escaping do that. ---- */

static void add_bytes(oc_document *document, const char *bytes, size_t size) {
  size_t end = document->text.count + size;
  if (end > document->text.capacity) OC_RESERVE(document->arena, document->text, end);
  memcpy(document->text.items + document->text.count, bytes, size);
  document->text.count = end;
}

static void add_word(oc_document *document, const char *word) {
  add_bytes(document, word, strlen(word));
}

static void add_lua_value(oc_document *document) {
  oc_encode_json(document->L);
  add_word(document, lua_tostring(document->L, -1));
  lua_pop(document->L, 1);
}

static void add_integer(oc_document *document, int64_t integer) {
  char digits[sizeof "-9223372036854775808"];
  char *end = digits + sizeof digits;
  char *first = end;
  uint64_t rest = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
  do {
    *--first = (char)('0' + rest % 10);
    rest /= 10;
  } while (rest);
  if (integer < 0) *--first = '-';
  add_bytes(document, first, (size_t)(end - first));
}

static bool needs_no_escape(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }

static void add_text(oc_document *document, const char *text) {
  size_t plain = 0;
  while (needs_no_escape(text[plain])) plain++;
  if (text[plain]) {
    lua_pushstring(document->L, text);
    add_lua_value(document);
    return;
  }
  add_word(document, "\"");
  add_bytes(document, text, plain);
  add_word(document, "\"");
}

static void begin_value(oc_document *document, const char *key) {
  if (document->after_value) add_word(document, ",");
  document->after_value = true;
  if (!key) return;
  add_text(document, key);
  add_word(document, ":");
}

/* ---- Lua tables ---- */

/* Pops a value into the table that is open. The outermost value stays on the stack. */
static void store(const oc_document *document, const char *key) {
  lua_State *L = document->L;
  if (key)
    lua_setfield(L, -2, key);
  else if (document->depth)
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

/* ---- Either ---- */

static bool is_json(const oc_document *document) { return document->arena != NULL; }

static void open_container(oc_document *document, const char *key, const char *bracket) {
  if (is_json(document)) {
    begin_value(document, key);
    add_word(document, bracket);
    document->after_value = false;
    return;
  }
  lua_State *L = document->L;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lua_newtable(L);
  if (document->depth) {
    lua_insert(L, -2); /* the new table, its parent, and the new table again */
    lua_pushvalue(L, -2);
    store(document, key);
    lua_insert(L, -2);
  }
  document->depth++;
}

static void close_container(oc_document *document, const char *bracket) {
  if (is_json(document)) {
    add_word(document, bracket);
    document->after_value = true;
    return;
  }
  document->depth--;
  if (document->depth) lua_pop(document->L, 1);
}

void oc_open_object(oc_document *document, const char *key) { open_container(document, key, "{"); }
void oc_close_object(oc_document *document) { close_container(document, "}"); }
void oc_open_list(oc_document *document, const char *key) { open_container(document, key, "["); }
void oc_close_list(oc_document *document) { close_container(document, "]"); }

void oc_put_lua_value(oc_document *document, const char *key) {
  if (is_json(document)) {
    begin_value(document, key);
    add_lua_value(document);
  } else {
    store(document, key);
  }
}

void oc_put_null(oc_document *document, const char *key) {
  if (is_json(document)) {
    begin_value(document, key);
    add_word(document, "null");
  } else {
    oc_push_null(document->L);
    store(document, key);
  }
}

void oc_put_flag(oc_document *document, const char *key, bool flag) {
  if (is_json(document)) {
    begin_value(document, key);
    add_word(document, flag ? "true" : "false");
  } else {
    lua_pushboolean(document->L, flag);
    store(document, key);
  }
}

void oc_put_integer(oc_document *document, const char *key, int64_t integer) {
  if (is_json(document)) {
    begin_value(document, key);
    add_integer(document, integer);
  } else {
    lua_pushinteger(document->L, integer);
    store(document, key);
  }
}

void oc_put_real(oc_document *document, const char *key, double real) {
  lua_pushnumber(document->L, real);
  oc_put_lua_value(document, key);
}

void oc_put_text(oc_document *document, const char *key, const char *text) {
  if (!text) return;
  if (is_json(document)) {
    begin_value(document, key);
    add_text(document, text);
  } else {
    lua_pushstring(document->L, text);
    store(document, key);
  }
}

void oc_put_texts(oc_document *document, const char *key, const char *const *texts, size_t count) {
  oc_open_list(document, key);
  for (size_t i = 0; i < count; i++) oc_put_text(document, NULL, texts[i]);
  oc_close_list(document);
}

static void put_field(oc_document *document, const opcost_field *field, const void *value) {
  switch (field->kind) {
  case OPCOST_FIELD_INTEGER: oc_put_integer(document, field->name, *(const int64_t *)value); break;
  case OPCOST_FIELD_FLAG: oc_put_flag(document, field->name, *(const bool *)value); break;
  case OPCOST_FIELD_TEXT: oc_put_text(document, field->name, *(const char *const *)value); break;
  case OPCOST_FIELD_REAL:
    if (isfinite(*(const double *)value))
      oc_put_real(document, field->name, *(const double *)value);
    break;
  }
}

void oc_put_fields(oc_document *document, opcost_struct which, const void *record, bool unitless) {
  for (const opcost_field *field = opcost_fields(which); field->name; field++)
    if (unitless || !field->unitless) put_field(document, field, oc_field_value(field, record));
}

/* ---- Tensors ---- */

static void put_shape(oc_document *document, const opcost_tensor *tensor) {
  if (!tensor->dtype || tensor->rank == OPCOST_UNKNOWN_RANK) {
    oc_put_null(document, "shape");
    return;
  }
  oc_open_list(document, "shape");
  for (int i = 0; i < tensor->rank; i++) {
    if (tensor->dim_names && tensor->dim_names[i])
      oc_put_text(document, NULL, tensor->dim_names[i]);
    else
      oc_put_integer(document, NULL, tensor->dims[i]);
  }
  oc_close_list(document);
}

static void put_value(oc_document *document, const opcost_tensor *tensor) {
  if (!tensor->integers && !tensor->reals) return;
  oc_open_list(document, "value");
  for (size_t i = 0; i < tensor->value_count; i++) {
    if (tensor->integers)
      oc_put_integer(document, NULL, tensor->integers[i]);
    else
      oc_put_real(document, NULL, tensor->reals[i]);
  }
  oc_close_list(document);
}

void oc_put_tensor(oc_document *document, const opcost_tensor *tensor, bool valued) {
  bool absent = !tensor->dtype;
  oc_open_object(document, NULL);
  oc_put_text(document, "name", tensor->name);
  if (absent) oc_put_flag(document, "absent", true);
  oc_put_text(document, "dtype", absent ? "unknown" : tensor->dtype);
  put_shape(document, tensor);
  if (valued) put_value(document, tensor);
  oc_close_object(document);
}

void oc_put_tensors(oc_document *document, const char *key, const opcost_tensor *tensors,
                    size_t count) {
  oc_open_list(document, key);
  for (size_t i = 0; i < count; i++) oc_put_tensor(document, &tensors[i], false);
  oc_close_list(document);
}

/* ---- Running a writer ---- */

typedef struct writing {
  oc_query *query;
  oc_writer write;
  lua_State *host; /* that gets the table */
} writing;

static void write_json(oc_query *outer) {
  const writing *job = outer->argument;
  oc_script *script = outer->engine->script;
  oc_document document = {.L = script->L, .arena = outer->arena};
  job->query->arena = &script->scratch;
  job->write(&document, job->query);
  add_bytes(&document, "", 1);
  outer->result = document.text.items;
}

opcost_status oc_document_json(const char **out, oc_query *query, oc_writer write) {
  writing job = {query, write, NULL};
  oc_query outer = {.engine = query->engine, .argument = &job};
  opcost_status status = oc_query_engine(&outer, OC_LENT_JSON, write_json);
  *out = outer.result;
  return status;
}

static void write_table(void *argument) {
  const writing *job = argument;
  oc_script *script = job->query->engine->script;
  oc_document document = {.L = script->L};
  job->query->arena = &script->scratch;
  job->write(&document, job->query);
  lua_xmove(script->L, job->host, 1);
}

opcost_status oc_document_push(lua_State *L, oc_query *query, oc_writer write) {
  writing job = {query, write, L};
  return oc_engine_call(query->engine, NULL, write_table, &job);
}
