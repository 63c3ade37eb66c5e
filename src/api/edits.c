/* The calls that edit a model's graph. */
#include "api/host_nodes.h"
#include "api/host_values.h"
#include "api/model.h"
#include "opcost_lua.h"
#include "script/graph_table.h"

typedef enum edit_kind { REPLACE, INSERT, REMOVE, ADD_WEIGHT } edit_kind;

/* The node or the weight is in one of the two structs, or in a table of the host's. */
typedef struct request {
  edit_kind kind;
  const char *name; /* of the node to replace or remove, or to insert after */
  const opcost_new_node *node;
  const opcost_tensor *weight;
  lua_State *host;
  int index;
  opcost_model *model;
} request;

static oc_script *push_table(const request *r) {
  oc_script *script = r->model->engine->script;
  if (!lua_istable(r->host, r->index))
    oc_fail(script->guard, OPCOST_ERROR_ARGUMENT, "a node or a weight must be a table");
  lua_pushvalue(r->host, r->index);
  lua_xmove(r->host, script->L, 1);
  return script;
}

static oc_new_node read_node(const oc_edit *edit, const request *r) {
  if (r->host) return oc_read_new_node(push_table(r), edit->parts);
  const opcost_new_node *given = r->node;
  oc_check_size(edit->scratch->guard, (const size_t *)given,
                OC_SIZE_UP_TO(opcost_new_node, takes_over), "opcost_new_node");
  oc_pool *pool = &edit->parts->pool;
  oc_new_node node = {.op = oc_op_from_host(edit->parts, given->op)};
  node.inputs = oc_input_names(edit->scratch, given->op);
  node.input_count = given->op->input_count;
  node.attrs = oc_attrs_from_host(pool, edit->scratch, given->op);
  node.scope = oc_intern_or_null(pool, given->scope);
  node.device = oc_intern_or_null(pool, given->device);
  node.takes_over = given->takes_over;
  return node;
}

static void add_weight(oc_program *copy, const oc_edit *edit, const request *r) {
  const char *name = NULL;
  oc_declared declared;
  if (r->host) {
    declared = oc_read_new_weight(&name, push_table(r), edit->parts);
  } else {
    declared = oc_source_from_host(edit->parts, r->weight);
    name = oc_name_from_host(edit->parts, r->weight->name);
  }
  oc_add_weight(copy, edit, name, declared);
}

static void make_edit(void *argument) {
  const request *r = argument;
  opcost_model *model = r->model;
  oc_bound_cache(model);
  oc_check_editable(model->version->program);
  oc_edit edit = oc_edit_of(model->version, &model->engine->script->scratch);
  oc_new_node node = {0};
  if (r->kind == REPLACE || r->kind == INSERT) node = read_node(&edit, r);
  if (!r->name && (r->kind == REPLACE || r->kind == REMOVE))
    oc_fail(edit.scratch->guard, OPCOST_ERROR_ARGUMENT, "a name is missing");
  if (r->kind == REPLACE) {
    oc_add_replacement(model, oc_replace_node(&edit, model->replacements, r->name, &node));
    return;
  }

  oc_program *copy = NULL;
  const oc_version *next = oc_next_version(&copy, &edit, model->version, model->replacements);
  if (r->kind == INSERT) oc_insert_node(copy, &edit, r->name, &node);
  if (r->kind == REMOVE) oc_remove_node(copy, &edit, r->name);
  if (r->kind == ADD_WEIGHT) add_weight(copy, &edit, r);
  oc_end_edit(copy, &edit);
  oc_set_version(model, next);
}

static opcost_status edit_model(opcost_model *model, request r) {
  r.model = model;
  return oc_engine_call(model->engine, model->name, make_edit, &r);
}

opcost_status opcost_model_replace_node(opcost_model *model, const char *name,
                                        const opcost_new_node *node) {
  return edit_model(model, (request){REPLACE, name, .node = node});
}

opcost_status opcost_model_insert_node(opcost_model *model, const char *after,
                                       const opcost_new_node *node) {
  return edit_model(model, (request){INSERT, after, .node = node});
}

opcost_status opcost_model_remove_node(opcost_model *model, const char *name) {
  return edit_model(model, (request){REMOVE, .name = name});
}

opcost_status opcost_model_add_weight(opcost_model *model, const opcost_tensor *weight) {
  return edit_model(model, (request){ADD_WEIGHT, .weight = weight});
}

opcost_status opcost_lua_replace_node(opcost_model *model, const char *name, lua_State *L,
                                      int index) {
  return edit_model(model, (request){REPLACE, name, .host = L, .index = lua_absindex(L, index)});
}

opcost_status opcost_lua_insert_node(opcost_model *model, const char *after, lua_State *L,
                                     int index) {
  return edit_model(model, (request){INSERT, after, .host = L, .index = lua_absindex(L, index)});
}

opcost_status opcost_lua_add_weight(opcost_model *model, lua_State *L, int index) {
  return edit_model(model, (request){ADD_WEIGHT, .host = L, .index = lua_absindex(L, index)});
}
