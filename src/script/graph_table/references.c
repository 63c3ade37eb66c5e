#include "script/graph_table/references.h"

#include <stdlib.h>
#include <string.h>

#include "script/keys.h"

static const char *const NODE_OUTPUT_KEYS[] = {"node", "output", "port"};

static bool find_node(oc_edge *out, const oc_namespace *names, const char *name, size_t length) {
  const oc_entry *entry = oc_map_find(&names->nodes, name, length);
  if (entry) *out = (oc_edge){(uint32_t)entry->number, OC_NONE};
  return entry != NULL;
}

/* As in "dense/MatMul:0", for a node whose outputs have no names. */
static bool find_numbered(oc_edge *out, const oc_namespace *names, const char *name) {
  const char *colon = strrchr(name, ':');
  if (!colon || colon[1] < '0' || colon[1] > '9') return false;
  char *end = NULL;
  unsigned long port = strtoul(colon + 1, &end, 10);
  if (*end || port >= OC_MAX_OPERANDS) return false;
  if (!find_node(out, names, name, (size_t)(colon - name))) return false;
  out->port = (uint32_t)port;
  return names->tensors.graph->nodes.items[out->node].output_names == NULL;
}

static bool find_tensor(oc_edge *out, oc_namespace *names, const char *name) {
  bool is_own = oc_map_find(&names->tensors.names, name, strlen(name)) != NULL;
  if (!is_own && find_numbered(out, names, name)) return true;
  return oc_linker_find(out, &names->tensors, name);
}

/* The field `node` is a name, or a position in `nodes`. */
static bool read_node_field(oc_terminal *out, const oc_table_reader *reader,
                            const oc_namespace *names) {
  bool by_position = lua_getfield(reader->L, -1, "node") == LUA_TNUMBER;
  lua_pop(reader->L, 1);
  if (!by_position) {
    out->name = oc_text_field(reader, "node", NULL);
    return find_node(&out->edge, names, out->name, strlen(out->name));
  }
  int64_t position = oc_integer_field(reader, "node", 0);
  out->name = oc_format(&reader->script->scratch, "node %lld", (long long)position);
  if (position < 1 || (size_t)position > names->node_count) return false;
  out->edge = (oc_edge){names->first_node + (uint32_t)position - 1, OC_NONE};
  return true;
}

static bool read_output_of_node(oc_terminal *out, const oc_table_reader *reader,
                                const oc_namespace *names) {
  oc_check_keys(reader->L, -1, "reference", NODE_OUTPUT_KEYS, OC_COUNT(NODE_OUTPUT_KEYS));
  if (!read_node_field(out, reader, names)) return false;
  if (oc_has_field(reader, "output"))
    out->port_name = oc_intern_string(&reader->program->pool, oc_text_field(reader, "output", ""));
  if (!oc_has_field(reader, "port")) return true;
  int64_t port = oc_integer_field(reader, "port", 0);
  if (port < 0 || port >= OC_MAX_OPERANDS)
    luaL_error(reader->L, "'port' is from 0 to %d", OC_MAX_OPERANDS - 1);
  out->edge.port = (uint32_t)port;
  return true;
}

bool oc_read_reference(oc_terminal *out, const oc_table_reader *reader, oc_namespace *names) {
  lua_State *L = reader->L;
  *out = (oc_terminal){0};
  if (lua_type(L, -1) == LUA_TSTRING) {
    out->name = oc_program_name(reader->program, lua_tostring(L, -1), lua_rawlen(L, -1));
    return find_tensor(&out->edge, names, out->name);
  }
  if (!lua_istable(L, -1)) luaL_error(L, "'inputs' and 'outputs' must list names");
  if (oc_has_field(reader, "node")) return read_output_of_node(out, reader, names);
  out->name = oc_text_field(reader, "name", NULL);
  bool found = find_tensor(&out->edge, names, out->name);
  if (oc_flag_field(reader, "control")) out->edge.port = OC_NONE;
  return found;
}

bool oc_read_node_reference(oc_terminal *out, const oc_table_reader *reader, oc_namespace *names) {
  lua_State *L = reader->L;
  bool is_name = lua_type(L, -1) == LUA_TSTRING;
  if (is_name && find_node(&out->edge, names, lua_tostring(L, -1), lua_rawlen(L, -1))) return true;
  bool found = oc_read_reference(out, reader, names);
  out->edge.port = OC_NONE;
  return found;
}
