/* Linking this replaces malloc() and its kin for the whole process, Lua and jansson included. */
#ifndef TEST_SCARCE_MEMORY_H
#define TEST_SCARCE_MEMORY_H

#include <stdbool.h>

/* Grants the next `granted` allocations, refuses the `refused` after them, and grants the rest. */
void ration_memory(long granted, long refused);

/* Ends that. True if an allocation was refused. */
bool end_rationing(void);

/* Blocks not yet freed. Always 0 under AddressSanitizer, which looks for leaks itself. */
long live_blocks(void);

#endif
