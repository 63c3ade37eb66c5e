/* Stops a rule that runs past its limit of instructions or of time. */
#ifndef OC_LOOP_GUARD_H
#define OC_LOOP_GUARD_H

#include "script/script.h"

/* At the start of a protected call. */
void oc_guard_against_loops(oc_script *script);

/* Starts the count of instructions afresh. */
void oc_begin_rule(oc_script *script);

/* Takes note of a value from a Lua host, at a stack index, which may bring code of the host's. */
void oc_note_host_value(oc_script *script, int at);

/* Pushes the place in the ring of checkpoints at which each file starts. */
void oc_push_checkpoints(oc_script *script);

#endif
