/* One binding for many inputs, such as all the caches of a decoding step. */
#ifndef OC_INPUT_PATTERNS_H
#define OC_INPUT_PATTERNS_H

#include "passes/bindings.h"

/* As oc_bind_input(), but a name that no input has may be a shell's pattern, such as "past_*". Each
 * input that matches it and has that rank is then bound. */
void oc_bind_matching_inputs(oc_bindings *bindings, const opcost_tensor *input);

/* The same for oc_bind_donation(). */
void oc_donate_matching_inputs(oc_bindings *bindings, const char *name);

#endif
