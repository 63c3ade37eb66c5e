#include "script/script.h"

void oc_push_field(const oc_script *script, oc_kept table, const char *name) {
  oc_push_kept(script, table);
  lua_getfield(script->L, -1, name);
  lua_remove(script->L, -2);
}

void oc_push_method(const oc_script *script, const char *name) {
  oc_push_field(script, OC_KEPT_EVALUATOR, name);
  oc_push_kept(script, OC_KEPT_EVALUATOR);
}
