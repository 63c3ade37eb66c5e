/* What several readers need of the values that Jansson has parsed. */
#ifndef OC_JANSSON_VALUES_H
#define OC_JANSSON_VALUES_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

static inline bool oc_json_given(const json_t *value) { return value && !json_is_null(value); }

/* Takes 2.0 too, since many writers print every number as a float. */
bool oc_json_whole(int64_t *out, const json_t *value);

/* json_decref(), for oc_defer(). */
void oc_json_release(void *value);

#endif
