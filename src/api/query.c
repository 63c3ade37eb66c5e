#include "api/query.h"

typedef struct query_call {
  oc_query *query;
  oc_arena **lent;
  oc_arena *owner;
  void (*body)(oc_query *);
} query_call;

static void run_body(void *argument) {
  const query_call *call = argument;
  if (!*call->lent) *call->lent = oc_arena_child(call->owner);
  oc_arena_reset(*call->lent);
  call->query->arena = *call->lent;
  call->body(call->query);
}

opcost_status oc_run_query(oc_query *query, oc_arena **lent, oc_arena *owner,
                           void (*body)(oc_query *)) {
  query_call call = {query, lent, owner, body};
  opcost_status status = oc_engine_call(query->engine, NULL, run_body, &call);
  if (status != OPCOST_OK) {
    query->result = NULL;
    query->count = 0;
  }
  return status;
}

opcost_status oc_query_engine(oc_query *query, oc_engine_result kind, void (*body)(oc_query *)) {
  opcost_engine *engine = query->engine;
  return oc_run_query(query, &engine->lent[kind], &engine->arena, body);
}
