#include "script/op_table.h"

#include "graph/named_nodes.h"
#include "script/description.h"
#include "script/graph_table.h"
#include "script/graph_table/nodes.h"
#include "script/keys.h"

static const char *const OP_KEYS[] = {"op",    "name",  "domain", "dialect",
                                      "opset", "attrs", "inputs", "outputs"};

/* Returns their count. */
static uint16_t read_tensors(const oc_tensor ***out, const oc_table_reader *reader,
                             const char *field) {
  oc_pool *pool = &reader->program->pool;
  size_t count = oc_push_list_field(reader, field);
  if (count > OC_MAX_OPERANDS)
    oc_fail(pool->arena->guard, OPCOST_ERROR_LIMIT, "an op has at most %d %s", OC_MAX_OPERANDS,
            field);
  *out = OC_NEW(pool->arena, const oc_tensor *, count);
  for (size_t i = 0; i < count; i++) {
    oc_push_table_item(reader, i, field);
    (*out)[i] = oc_check_tensor(reader->script, pool, -1);
    lua_pop(reader->L, 1);
  }
  lua_pop(reader->L, 1);
  return (uint16_t)count;
}

void oc_read_op_table(oc_node *node, const oc_tensor ***inputs, const oc_tensor ***outputs,
                      oc_script *script, oc_program *program) {
  lua_State *L = script->L;
  if (!lua_istable(L, -1)) luaL_error(L, "an op is a table, not a %s", luaL_typename(L, -1));
  oc_check_keys(L, -1, "op", OP_KEYS, OC_COUNT(OP_KEYS));
  oc_table_reader reader = {.L = L, .script = script, .program = program};
  oc_named_op named = {.type = oc_text_field(&reader, "op", NULL),
                       .domain = oc_text_field(&reader, "domain", ""),
                       .dialect = oc_dialect_field(&reader),
                       .opset = (int)oc_integer_field(&reader, "opset", 0)};
  node->name = oc_text_field(&reader, "name", named.type);
  node->type = oc_build_type(program, &named);
  node->attrs = oc_attrs_in_field(script, program, "attrs");
  node->input_count = read_tensors(inputs, &reader, "inputs");
  node->output_count = read_tensors(outputs, &reader, "outputs");
}
