/* The frame of a call that only reads, and lends its result. */
#ifndef OC_API_QUERY_H
#define OC_API_QUERY_H

#include "api/engine.h"

typedef struct oc_query {
  /* What is asked. All but `engine` may be left out. */
  opcost_engine *engine;
  opcost_model *model;
  opcost_report *report;
  size_t index; /* of a node */
  const void *argument;

  oc_arena *arena; /* for the result */
  const void *result;
  size_t count; /* of its items */
} oc_query;

/* Runs body(query) as one call of the API. The query's arena is *lent, emptied of the last result;
 * on first use it is made in `owner`. After a failure the query has no result. */
opcost_status oc_run_query(oc_query *query, oc_arena **lent, oc_arena *owner,
                           void (*body)(oc_query *));

/* The same, for a result that the engine lends. */
opcost_status oc_query_engine(oc_query *query, oc_engine_result kind, void (*body)(oc_query *));

#endif
