/* The sizes of a traced program's symbols. */
#ifndef OC_SPECIALIZE_SYMBOLS_H
#define OC_SPECIALIZE_SYMBOLS_H

#include "passes/bindings.h"

/* By name. A symbol takes its size from the first of these that gives one:
 *
 *   1. a binding of it, or of an input that has it;
 *   2. a bound symbol that was traced with the same size, on the same axis of another input;
 *   3. the trace.
 *
 * One that depends on data may stay without. Fails if the bindings do not fit the inputs. The notes
 * tell the user what was assumed. */
oc_map oc_symbol_sizes(oc_arena *arena, const oc_bindings *bindings, oc_notes *notes);

#endif
