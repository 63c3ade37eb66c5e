#include "estimate/critical_path.h"

typedef struct chain {
  double price; /* of the most expensive chain that ends at a step */
  uint32_t previous, length;
} chain;

static chain longest_before(const oc_estimate *estimate, const chain *chains, uint32_t index) {
  const oc_step *step = &estimate->plan->steps.items[index];
  chain best = {0, OC_NONE, 0};
  for (uint32_t i = 0; i < step->use_count + step->control_count; i++) {
    uint32_t from = oc_linked_step(estimate->plan, step, i);
    if (from >= index || estimate->lines[from].dropped) continue;
    if (best.previous == OC_NONE || chains[from].price > best.price)
      best = (chain){chains[from].price, from, chains[from].length};
  }
  return best;
}

const uint32_t *oc_critical_path(size_t *length, oc_arena *arena, const oc_estimate *estimate) {
  chain *chains = OC_NEW(arena, chain, estimate->plan->steps.count);
  uint32_t last = OC_NONE;
  for (uint32_t i = 0; i < estimate->plan->steps.count; i++) {
    const oc_line *line = &estimate->lines[i];
    if (line->dropped) continue;
    chains[i] = longest_before(estimate, chains, i);
    chains[i].price += (double)line->runs * (double)oc_price(estimate, line);
    chains[i].length++;
    if (last == OC_NONE || chains[i].price >= chains[last].price) last = i;
  }
  *length = last == OC_NONE ? 0 : chains[last].length;
  uint32_t *path = OC_NEW(arena, uint32_t, *length);
  for (size_t i = *length; i--; last = chains[last].previous) path[i] = last;
  return path;
}
