#include "script/cost_rules.h"

#include <string.h>

#include "script/fields.h"
#include "script/objects.h"

/* An opcost.runtime.CostRule of runtime/resolve.lua. */
typedef struct cost_rule {
  int layer, credited_layer;
  const char *where; /* NULL where it stands for a layer's family rules */
} cost_rule;

/* An op type's rules, as a userdata. Its user values are each rule's function or table of family
 * rules, and then the list as Lua has it, which keeps the texts alive. */
typedef struct rule_list {
  int count;
  cost_rule rules[];
} rule_list;

/* pack_cost_rules(rules) -> a rule_list */
static int pack_cost_rules(lua_State *L) {
  enum { RULES = 1, LIST };
  size_t count = lua_rawlen(L, RULES);
  rule_list *list = lua_newuserdatauv(L, sizeof *list + count * sizeof(cost_rule), (int)count + 1);
  list->count = (int)count;
  for (int i = 0; i < list->count; i++) {
    lua_rawgeti(L, RULES, i + 1);
    list->rules[i] = (cost_rule){.layer = (int)oc_get_integer(L, "layer"),
                                 .credited_layer = (int)oc_get_integer(L, "credited_layer"),
                                 .where = oc_get_text(L, "where")};
    lua_getfield(L, -1, list->rules[i].where ? "fn" : "families");
    lua_setiuservalue(L, LIST, i + 1);
    lua_pop(L, 1);
  }
  lua_pushvalue(L, RULES);
  lua_setiuservalue(L, LIST, list->count + 1);
  return 1;
}

/* ---- Copies of work ---- */

enum { USUAL_WORK_FIELDS = 16, DEEPEST_TABLE = 16 };

static _Noreturn void raise_text(lua_State *L, const char *text) {
  lua_pushstring(L, text);
  lua_error(L);
  __builtin_unreachable();
}

/* With a key and a value at the top of the stack: sets them in a table, and leaves the key. */
static void set_and_keep_key(lua_State *L, int table) {
  lua_pushvalue(L, -2);
  lua_insert(L, -2);
  lua_rawset(L, table);
}

/* Replaces the table at the top of the stack. A deep copy has copies of the tables within it. */
static void copy_table(const oc_script *script, bool deep, int depth) {
  lua_State *L = script->L;
  if (depth > DEEPEST_TABLE) raise_text(L, "a table is nested too deeply, or holds itself");
  oc_reserve_stack(script, 5);
  int original = lua_gettop(L);
  lua_createtable(L, (int)lua_rawlen(L, original), 0);
  lua_pushnil(L);
  while (lua_next(L, original)) {
    if (deep && lua_istable(L, -1)) copy_table(script, true, depth + 1);
    set_and_keep_key(L, original + 1);
  }
  lua_replace(L, original);
}

static bool is_text(lua_State *L, int at, const char *text) {
  return lua_type(L, at) == LUA_TSTRING && strcmp(lua_tostring(L, at), text) == 0;
}

/* A rule may return the same table every time, so the layer above gets a copy. That replaces the
 * work at the top of the stack, and shares its geometry. */
static void copy_work(const oc_script *script) {
  lua_State *L = script->L;
  int original = lua_gettop(L);
  lua_createtable(L, 0, USUAL_WORK_FIELDS);
  lua_pushnil(L);
  while (lua_next(L, original)) {
    if (lua_istable(L, -1) && !is_text(L, -2, "geometry"))
      copy_table(script, is_text(L, -2, "kernels"), 0);
    set_and_keep_key(L, original + 1);
  }
  oc_push_kept(script, OC_KEPT_WORK_DEFAULTS);
  lua_setmetatable(L, -2);
  lua_replace(L, original);
}

/* ---- Running the rules ---- */

typedef struct walk {
  oc_script *script;
  const rule_list *list;
  int list_at, op_at; /* on the stack */
} walk;

/* Calls a rule, which is on the stack with all its arguments but ctx. */
static void call_rule(const walk *w, const cost_rule *rule, const char *where, int arguments) {
  oc_script *script = w->script;
  script->call->layer = rule->layer;
  script->cost_rule = where;
  oc_push_kept(script, OC_KEPT_CTX);
  lua_call(script->L, arguments + 1, 1);
}

static void add_to_trace(const oc_script *script, const char *where) {
  lua_State *L = script->L;
  oc_push_field(script, OC_KEPT_EVALUATOR, "add_to_trace");
  oc_push_kept(script, OC_KEPT_TRACE);
  lua_pushstring(L, where);
  lua_pushvalue(L, -4);
  lua_call(L, 3, 0);
}

/* Takes note of the rule that gave the work at the top of the stack. */
static void accept(const walk *w, const cost_rule *rule, const char *where) {
  lua_State *L = w->script->L;
  oc_call *call = w->script->call;
  if (!lua_istable(L, -1))
    raise_text(L, lua_pushfstring(L, "a cost rule returns a table of work, not a %s",
                                  luaL_typename(L, -1)));
  if (rule->credited_layer >= call->credited_layer) {
    call->credit = where;
    call->credited_layer = rule->credited_layer;
  }
  if (call->traced) add_to_trace(w->script, where);
}

/* Pushes a layer's rule for the family of the work at the top of the stack, or returns false. */
static bool push_family_rule(const walk *w, int position) {
  lua_State *L = w->script->L;
  int work = lua_gettop(L);
  int families = work + 1;
  lua_getiuservalue(L, w->list_at, position + 1);
  lua_getfield(L, work, "family");
  bool found =
      lua_rawget(L, families) == LUA_TTABLE || lua_getfield(L, families, "*") == LUA_TTABLE;
  if (found) {
    lua_rawgeti(L, -1, 1);
    lua_replace(L, work + 1);
  }
  lua_settop(L, found ? work + 1 : work);
  return found;
}

/* Lets a layer's family rule adjust the work at the top of the stack. */
static void adjust(const walk *w, int position) {
  lua_State *L = w->script->L;
  const cost_rule *rule = &w->list->rules[position];
  int work = lua_gettop(L);
  int family_rule = work + 1;
  if (!push_family_rule(w, position)) return;
  lua_getfield(L, family_rule, "where");
  const char *where = lua_tostring(L, -1);
  lua_getfield(L, family_rule, "fn");
  lua_pushvalue(L, w->op_at);
  lua_pushvalue(L, work);
  copy_work(w->script);
  lua_copy(L, -1, work);
  call_rule(w, rule, where, 2);
  if (lua_toboolean(L, -1)) lua_copy(L, -1, work);
  lua_settop(L, work);
  accept(w, rule, where);
}

static void push_default_work(const walk *w) {
  lua_State *L = w->script->L;
  const oc_object *op = lua_touserdata(L, w->op_at);
  lua_newtable(L);
  if (w->script->call->context->plan->steps.items[op->index].enters) {
    oc_set_integer(L, "read", 0);
    oc_set_integer(L, "written", 0);
  } else {
    oc_set_text(L, "inaccurate", OC_NO_COST_RULE);
  }
}

/* Pushes the work that the layers below `above` give. */
static void push_work_below(const walk *w, int above) {
  lua_State *L = w->script->L;
  for (int i = 0; i < w->list->count; i++) {
    const cost_rule *rule = &w->list->rules[i];
    if (rule->layer >= above) continue;
    if (!rule->where) {
      push_work_below(w, rule->layer);
      adjust(w, i);
      return;
    }
    lua_getiuservalue(L, w->list_at, i + 1);
    lua_pushvalue(L, w->op_at);
    call_rule(w, rule, rule->where, 1);
    if (!lua_isnil(L, -1)) {
      accept(w, rule, rule->where);
      return;
    }
    lua_pop(L, 1);
  }
  push_default_work(w);
}

/* Leaves two values on the stack. */
static walk begin_walk(oc_script *script, const oc_node *node, int op) {
  lua_State *L = script->L;
  oc_reserve_stack(script, LUA_MINSTACK);
  oc_push_kept(script, OC_KEPT_COST_RULES);
  if (lua_rawgeti(L, -1, script->call->context->op_rules[node->type->id].index) == LUA_TNIL)
    raise_text(L, "the rules of that op's type have not been looked up");
  return (walk){script, lua_touserdata(L, -1), .list_at = lua_gettop(L), .op_at = op};
}

void oc_push_work(oc_call *call, const oc_node *node, int op) {
  oc_script *script = call->context->script;
  walk w = begin_walk(script, node, op);
  push_work_below(&w, OC_ABOVE_ALL_LAYERS);
  script->cost_rule = call->credit ? call->credit : "";
}

/* For a running rule, which then goes on. The arguments are ctx and the op. */
static int ask_below(lua_State *L, int above) {
  enum { OP = 2 };
  if (lua_isnoneornil(L, OP))
    raise_text(L, "ctx:base and ctx:cost take the op, and are called with a colon");
  const oc_object *op = oc_costed_op(L, OP);
  oc_script *script = oc_script_of(L);
  const int layer = script->call->layer;
  const char *const running = script->cost_rule;
  const char *const asking_rule = script->asking_rule;
  if (!asking_rule) script->asking_rule = running;
  walk w = begin_walk(script, op->node, OP);
  push_work_below(&w, above);
  script->call->layer = layer;
  script->cost_rule = running;
  script->asking_rule = asking_rule;
  copy_work(script);
  return 1;
}

static int ask_base(lua_State *L) { return ask_below(L, oc_running_script(L)->call->layer); }
static int ask_cost(lua_State *L) { return ask_below(L, OC_ABOVE_ALL_LAYERS); }

const luaL_Reg oc_cost_functions[] = {
    {"pack_cost_rules", pack_cost_rules}, {"base", ask_base}, {"cost", ask_cost}, {NULL, NULL}};
