#include "passes/unknown_names.h"

#include <stdio.h>
#include <string.h>

#include "base/suggest.h"

enum { MOST_LISTED = 8, LONGEST_LISTED = 100 /* bytes */ };

/* The nearest name, and for want of one the first few that there are. */
typedef struct hint {
  oc_suggestion nearest;
  size_t count;
  char listed[(MOST_LISTED + 1) * (LONGEST_LISTED + sizeof ", ")];
} hint;

static void add_name(hint *h, const char *name) {
  oc_suggest(&h->nearest, name);
  size_t length = strlen(h->listed);
  if (h->count <= MOST_LISTED)
    snprintf(h->listed + length, sizeof h->listed - length, "%s%.*s", h->count ? ", " : "",
             LONGEST_LISTED, h->count < MOST_LISTED ? name : "...");
  h->count++;
}

static _Noreturn void refuse(oc_guard *guard, const char *what, hint *h) {
  const char *name = h->nearest.given;
  if (h->nearest.best)
    oc_fail(guard, OPCOST_ERROR_ARGUMENT, "the model has no %s '%s'%s", what, name,
            oc_suggestion_text(&h->nearest));
  oc_fail(guard, OPCOST_ERROR_ARGUMENT, "the model has no %s '%s'; it has %s", what, name,
          h->count ? h->listed : "none");
}

void oc_refuse_dim(const oc_map *dims, const char *name) {
  hint h = {.nearest = {.given = name}};
  for (size_t i = 0; i < dims->entries.count; i++) add_name(&h, dims->entries.items[i]->key);
  refuse(dims->arena->guard, "symbolic dim", &h);
}

static hint hint_of_inputs(const oc_program *program, const char *name) {
  hint h = {.nearest = {.given = name}};
  for (size_t i = 0; i < program->feeds.count; i++) add_name(&h, program->feeds.items[i].name);
  return h;
}

void oc_refuse_input(const oc_program *program, const char *name) {
  hint h = hint_of_inputs(program, name);
  refuse(program->arena.guard, "input", &h);
}

static void suggest_tensors(oc_suggestion *nearest, const oc_graph *graph) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const oc_node *node = &graph->nodes.items[i];
    for (uint32_t port = 0; node->output_names && port < node->output_count; port++)
      oc_suggest(nearest, node->output_names[port]);
    oc_suggest(nearest, node->name);
  }
}

void oc_refuse_input_or_tensor(const oc_program *program, const char *name) {
  hint h = hint_of_inputs(program, name);
  if (!h.nearest.best) suggest_tensors(&h.nearest, program->main);
  refuse(program->arena.guard, "input", &h);
}

void oc_refuse_fetch(const oc_program *program, const char *name) {
  oc_suggestion nearest = {.given = name};
  suggest_tensors(&nearest, program->main);
  oc_fail(program->arena.guard, OPCOST_ERROR_ARGUMENT, "the model has no tensor or node '%s'%s",
          name, oc_suggestion_text(&nearest));
}
