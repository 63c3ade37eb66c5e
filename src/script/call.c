#include "script/call.h"

#include "script/loop_guard.h"

void oc_begin_call(oc_call *call, const oc_node *node) {
  oc_script *script = call->context->script;
  call->serial = ++script->calls;
  call->layer = OC_ABOVE_ALL_LAYERS;
  script->call = call;
  script->blamed = node;
  script->cost_rule = NULL;
  script->asking_rule = NULL;
  oc_begin_rule(script);
  script->located = false;
}

void oc_end_call(const oc_call *call) {
  oc_script *script = call->context->script;
  script->call = NULL;
  script->blamed = NULL;
}
