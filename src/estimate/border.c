#include "estimate/border.h"

#include "base/checked.h"
#include "base/map.h"

typedef struct finder {
  oc_border *border;
  oc_arena *arena;
  oc_plan *plan;
  oc_group group;
  const oc_work *const *works;
  oc_map places;       /* by value: 1 + its place among the crossings */
  oc_map largest_read; /* by value: the most bytes that any one op reads of it */
} finder;

uint32_t oc_crossing_value(const oc_plan *plan, oc_group group, const oc_crossing *crossing) {
  const oc_step *step = &plan->steps.items[group.steps[crossing->member]];
  if (crossing->written) return step->first_output + crossing->operand;
  return oc_step_links(plan, step)[crossing->operand];
}

static const oc_operand *operand_of(const finder *f, oc_crossing place) {
  const oc_work *work = f->works[place.member];
  return place.written ? &work->outputs[place.operand] : &work->inputs[place.operand];
}

/* Follows an operand back through the group's views, to the output that computes its data or the
 * input through which that data comes in. */
static oc_crossing origin_of(const finder *f, oc_crossing place) {
  for (;;) {
    uint32_t value = oc_crossing_value(f->plan, f->group, &place);
    uint32_t producer = f->plan->values.items[value].producer;
    uint32_t member = oc_position_in(f->group, producer);
    bool back_along_a_loop = !place.written && member >= place.member;
    if (member == OC_NONE || back_along_a_loop) return place;
    uint32_t port = value - f->plan->steps.items[producer].first_output;
    oc_crossing output = {.member = member, .operand = port, .written = true};
    const oc_operand *operand = operand_of(f, output);
    if (operand->alias == OC_NONE || operand->moved > 0) return output;
    place = (oc_crossing){.member = member, .operand = operand->alias};
  }
}

/* The entry for this operand's value, which is added if there is none yet. */
static oc_crossing *crossing_at(finder *f, oc_crossing place) {
  uint32_t value = oc_crossing_value(f->plan, f->group, &place);
  oc_entry *entry = oc_map_put(&f->places, &value, sizeof value, NULL);
  if (!entry->number) {
    *OC_PUSH(f->arena, f->border->crossings) = place;
    entry->number = (int64_t)f->border->crossings.count;
  }
  return &f->border->crossings.items[entry->number - 1];
}

/* Two reads of one value count once. Reads of different views of it add up, to at most its size. */
static void add_read(finder *f, oc_crossing input) {
  int64_t moved = operand_of(f, input)->moved;
  oc_crossing origin = origin_of(f, input);
  if (moved <= 0 || origin.written) return;
  uint32_t value = oc_crossing_value(f->plan, f->group, &input);
  oc_entry *largest = oc_map_put(&f->largest_read, &value, sizeof value, NULL);
  if (moved <= largest->number) return;

  oc_crossing *crossing = crossing_at(f, origin);
  int64_t sum =
      oc_add(f->arena->guard, crossing->moved, moved - largest->number, "the count of bytes moved");
  int64_t size = operand_of(f, origin)->bytes;
  int64_t wanted = sum < size ? sum : size;
  if (wanted < moved) wanted = moved;
  if (wanted > crossing->moved) crossing->moved = wanted;
  largest->number = moved;
}

static void add_write(finder *f, oc_crossing output) {
  uint32_t value = oc_crossing_value(f->plan, f->group, &output);
  if (!oc_used_outside(f->plan, f->group, value)) return;
  oc_crossing origin = origin_of(f, output);
  if (origin.written) crossing_at(f, origin)->moved = operand_of(f, origin)->moved;
}

void oc_find_border(oc_border *border, oc_arena *arena, oc_arena *scratch, oc_plan *plan,
                    oc_group group, const oc_work *const *works) {
  finder f = {border, arena, plan, group, works, {.arena = scratch}, {.arena = scratch}};
  border->crossings.count = 0;
  for (uint32_t member = 0; member < group.count; member++) {
    const oc_step *step = &plan->steps.items[group.steps[member]];
    for (uint32_t i = 0; i < step->node->input_count; i++)
      add_read(&f, (oc_crossing){.member = member, .operand = i});
    for (uint32_t i = 0; i < step->output_count; i++)
      add_write(&f, (oc_crossing){.member = member, .operand = i, .written = true});
  }
  border->read = border->written = 0;
  for (size_t i = 0; i < border->crossings.count; i++) {
    const oc_crossing *crossing = &border->crossings.items[i];
    int64_t *total = crossing->written ? &border->written : &border->read;
    *total = oc_add(arena->guard, *total, crossing->moved, "the count of bytes moved");
  }
}
