#include "passes/input_patterns.h"

#include <fnmatch.h>
#include <string.h>

static bool matches(const oc_terminal *feed, const char *pattern) {
  return fnmatch(pattern, feed->name, 0) == 0;
}

static bool is_pattern(const oc_program *program, const char *name) {
  bool has_match = false;
  for (size_t i = 0; i < program->feeds.count; i++) {
    const oc_terminal *feed = &program->feeds.items[i];
    if (strcmp(feed->name, name) == 0) return false;
    if (matches(feed, name)) has_match = true;
  }
  return has_match;
}

static bool may_have_rank(const oc_program *program, const oc_terminal *feed, int rank) {
  const oc_declared *declared = program->main->nodes.items[feed->edge.node].declared;
  if (!declared || !declared->tensor || rank == OC_UNKNOWN_RANK) return true;
  return declared->tensor->rank == rank || declared->tensor->rank == OC_UNKNOWN_RANK;
}

void oc_bind_matching_inputs(oc_bindings *bindings, const opcost_tensor *input) {
  const oc_program *program = bindings->program;
  if (!is_pattern(program, input->name)) {
    oc_bind_input(bindings, input);
    return;
  }
  size_t bound = 0;
  for (size_t i = 0; i < program->feeds.count; i++) {
    const oc_terminal *feed = &program->feeds.items[i];
    if (!matches(feed, input->name) || !may_have_rank(program, feed, input->rank)) continue;
    opcost_tensor one = *input;
    one.name = feed->name;
    oc_bind_input(bindings, &one);
    bound++;
  }
  if (bound == 0)
    oc_fail(program->arena.guard, OPCOST_ERROR_ARGUMENT, "no input of %d dims matches '%s'",
            input->rank, input->name);
}

void oc_donate_matching_inputs(oc_bindings *bindings, const char *name) {
  const oc_program *program = bindings->program;
  if (!is_pattern(program, name)) {
    oc_bind_donation(bindings, name);
    return;
  }
  for (size_t i = 0; i < program->feeds.count; i++) {
    const oc_terminal *feed = &program->feeds.items[i];
    if (matches(feed, name)) oc_bind_donation(bindings, feed->name);
  }
}
