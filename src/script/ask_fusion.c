#include "script/ask_fusion.h"

#include "estimate/border.h"
#include "script/fields.h"
#include "script/objects.h"
#include "script/op_object.h"
#include "script/work_table.h"

/* A field of the table at the top of the stack, or NULL. */
static const char *text_field(const oc_context *context, const char *name) {
  const char *text = oc_get_text(context->script->L, name);
  return text ? oc_intern_string(context->pool, text) : NULL;
}

static uint32_t count_field(lua_State *L, const char *name) {
  double count = oc_get_number(L, name, 0);
  return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

static oc_kinds kinds_field(oc_arena *arena, const oc_context *context, const char *name) {
  lua_State *L = context->script->L;
  oc_kinds kinds = {0};
  lua_getfield(L, -1, name);
  for (lua_Integer i = 1; lua_rawgeti(L, -1, i) == LUA_TTABLE; i++) {
    oc_kind kind = {text_field(context, "family"), text_field(context, "computes")};
    *OC_PUSH(arena, kinds) = kind;
    lua_pop(L, 1);
  }
  lua_pop(L, 2);
  return kinds;
}

static void read_region_rule(oc_region_rule *rule, oc_arena *arena, const oc_context *context) {
  lua_State *L = context->script->L;
  rule->start = kinds_field(arena, context, "start");
  rule->grow = kinds_field(arena, context, "grow");
  rule->at_least = count_field(L, "at_least");
  rule->limit = count_field(L, "limit");
  rule->forward = oc_get_flag(L, "forward", false);
  rule->single_result = oc_get_flag(L, "single_result", false);
  rule->grouped = oc_get_flag(L, "grouped", false);
}

const oc_region_rule *oc_region_rules(size_t *count, oc_arena *arena, const oc_context *context) {
  lua_State *L = context->script->L;
  oc_push_field(context->script, OC_KEPT_EVALUATOR, "regions");
  *count = lua_rawlen(L, -1);
  oc_region_rule *rules = OC_NEW(arena, oc_region_rule, *count);
  for (uint32_t i = 0; i < *count; i++) {
    rules[i].number = i + 1;
    lua_rawgeti(L, -1, rules[i].number);
    read_region_rule(&rules[i], arena, context);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  return rules;
}

static void push_ops(const oc_context *context, oc_group group) {
  lua_createtable(context->script->L, (int)group.count, 0);
  for (uint32_t i = 0; i < group.count; i++) {
    uint32_t step = group.steps[i];
    oc_push_op(context->script, context->plan->steps.items[step].node, step);
    oc_append(context->script->L);
  }
}

static void push_kinds(lua_State *L, const oc_work *const *works, uint32_t count) {
  lua_createtable(L, (int)count, 0);
  for (uint32_t i = 0; i < count; i++) {
    if (works[i]->computes)
      lua_pushfstring(L, "%s:%s", works[i]->family, works[i]->computes);
    else
      lua_pushstring(L, works[i]->family);
    oc_append(L);
  }
}

static void push_crossings(const oc_context *context, oc_group group, const oc_border *border,
                           bool written) {
  lua_newtable(context->script->L);
  for (size_t i = 0; i < border->crossings.count; i++) {
    const oc_crossing *crossing = &border->crossings.items[i];
    if (crossing->written != written) continue;
    uint32_t value = oc_crossing_value(context->plan, group, crossing);
    oc_push_tensor(context->script, context->plan->values.items[value].tensor, value);
    oc_append(context->script->L);
  }
}

static void push_region(const oc_context *context, const oc_candidate *candidate,
                        const oc_work *const *works, const oc_border *border) {
  lua_State *L = context->script->L;
  lua_newtable(L);
  push_ops(context, candidate->group);
  lua_setfield(L, -2, "ops");
  push_kinds(L, works, candidate->group.count);
  lua_setfield(L, -2, "kinds");
  push_crossings(context, candidate->group, border, false);
  lua_setfield(L, -2, "inputs");
  push_crossings(context, candidate->group, border, true);
  lua_setfield(L, -2, "outputs");
  oc_set_integer(L, "start", candidate->start + 1);
  oc_set_integer(L, "read", border->read);
  oc_set_integer(L, "written", border->written);
}

/* Pops the list of the fused ops' indices, which the runtime has checked and sorted. */
static void read_positions(oc_fusion *fusion, lua_State *L, uint32_t start) {
  fusion->count = (uint32_t)lua_rawlen(L, -1);
  fusion->main = OC_NONE;
  for (uint32_t i = 0; i < fusion->count; i++) {
    lua_rawgeti(L, -1, i + 1);
    uint32_t position = (uint32_t)lua_tointeger(L, -1) - 1;
    lua_pop(L, 1);
    fusion->positions[i] = position;
    if (i == 0 || position == start) fusion->main = position;
  }
  lua_pop(L, 1);
}

void oc_ask_fusion(oc_fusion *fusion, oc_work *work, oc_reads *reads, const oc_context *context,
                   const oc_candidate *candidate, const oc_work *const *works,
                   const oc_border *border, int trace) {
  oc_script *script = context->script;
  lua_State *L = script->L;
  uint32_t start = candidate->group.steps[candidate->start];
  const oc_node *node = context->plan->steps.items[start].node;
  oc_call call = {.context = context, .phase = OC_FUSING, .reads = reads, .step = start};
  int top = lua_gettop(L);
  oc_begin_call(&call, node);
  oc_push_method(script, candidate->rule ? "fuse_region" : "fuse_chain");
  if (candidate->rule) {
    lua_pushinteger(L, candidate->rule->number);
    push_region(context, candidate, works, border);
  } else {
    lua_pushinteger(L, context->op_rules[node->type->id].index);
    push_ops(context, candidate->group);
  }
  if (trace) lua_pushvalue(L, trace);
  lua_call(L, lua_gettop(L) - top - 1, 4); /* gives the work, the rule, the indices and the layer */

  oc_note_layer(reads, lua_tointeger(L, -1));
  lua_pop(L, 1);
  read_positions(fusion, L, candidate->start);
  const char *rule = lua_tostring(L, -1);
  work->rule = rule ? oc_intern_string(context->pool, rule) : NULL;
  lua_pop(L, 1);
  fusion->gives_work = fusion->count && lua_istable(L, -1);
  if (fusion->gives_work) {
    call.step = candidate->group.steps[fusion->main];
    oc_read_work(work, &call);
  }
  lua_settop(L, top);
  oc_end_call(&call);
}
