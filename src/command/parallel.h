/* Jobs shared among forked workers. Each worker starts with all that the caller has loaded, and so
 * has an engine of its own at no cost. */
#ifndef OC_PARALLEL_H
#define OC_PARALLEL_H

#include <lauxlib.h>

/* parallel(count, job) of opcost.system: the list of job(i) for each i. */
int oc_parallel(lua_State *L);

/* The most workers that it would start. */
int oc_core_count(void);

#endif
