/* The traffic of a fused kernel. It reads each input from outside once, and writes what is used
 * outside. What its ops pass to each other stays in registers. */
#ifndef OC_BORDER_H
#define OC_BORDER_H

#include "estimate/group.h"
#include "estimate/work.h"

/* Fills `border`, whose list grows in `arena`. `works` are those of the group's steps. */
void oc_find_border(oc_border *border, oc_arena *arena, oc_arena *scratch, oc_plan *plan,
                    oc_group group, const oc_work *const *works);

/* The value that crosses the border of this group, or of any group of the same structure. */
uint32_t oc_crossing_value(const oc_plan *plan, oc_group group, const oc_crossing *crossing);

#endif
