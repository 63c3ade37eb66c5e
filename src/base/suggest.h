/* The nearest of some names to a misspelt one. Start with `(oc_suggestion){.given = name}`. */
#ifndef OC_SUGGEST_H
#define OC_SUGGEST_H

#include <stddef.h>

typedef struct oc_suggestion {
  const char *given, *best;
  size_t distance;
  char text[160];
} oc_suggestion;

void oc_suggest(oc_suggestion *suggestion, const char *candidate);

/* " (did you mean 'x'?)", or "" if no candidate was near. */
const char *oc_suggestion_text(oc_suggestion *suggestion);

#endif
