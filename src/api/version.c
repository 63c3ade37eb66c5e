#include "api/version.h"

#include "graph/move_node.h"

/* It has new parts, and no cache yet. */
static oc_version *start_version(oc_arena *scratch, oc_arena *original_arena,
                                 const oc_program *original) {
  oc_arena *arena = oc_arena_shared(scratch);
  oc_arena *parts_arena = oc_arena_shared(arena);
  oc_arena_hold(parts_arena, original_arena);
  oc_version version = {.arena = arena,
                        .program = original,
                        .parts_arena = parts_arena,
                        .parts = oc_new_parts(parts_arena, original),
                        .original_arena = original_arena,
                        .original = original};
  return oc_copy(arena, &version, 1, sizeof version);
}

const oc_version *oc_first_version(oc_arena *scratch, oc_arena *arena, const oc_program *program) {
  oc_version *first = start_version(scratch, arena, program);
  first->cache = oc_cache_new(&first->parts->pool);
  return first;
}

oc_edit oc_edit_of(const oc_version *version, oc_arena *scratch) {
  return (oc_edit){version->program, version->parts, scratch};
}

const oc_version *oc_next_version(oc_program **copy, oc_edit *edit, const oc_version *version,
                                  const oc_replacement *replacements) {
  oc_arena *arena = oc_arena_shared(edit->scratch);
  oc_arena_hold(arena, version->parts_arena);
  oc_version *next = oc_copy(arena, version, 1, sizeof *version);
  *copy = oc_begin_edit(edit, arena, replacements);
  next->arena = arena;
  next->program = *copy;
  return next;
}

const oc_version *oc_renewed_version(oc_arena *scratch, const oc_version *version,
                                     const oc_replacement *replacements) {
  if (version->program == version->original && !replacements)
    return oc_first_version(scratch, version->original_arena, version->original);
  oc_version *renewed = start_version(scratch, version->original_arena, version->original);
  oc_edit edit = {version->program, renewed->parts, scratch};
  oc_program *copy = oc_begin_edit(&edit, renewed->arena, replacements);
  oc_graph *graph = copy->main;
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (graph->nodes.items[i].edited) oc_move_node(edit.parts, scratch, &graph->nodes.items[i]);
  oc_end_edit(copy, &edit);
  renewed->program = copy;
  renewed->cache = oc_cache_new(&renewed->parts->pool);
  return renewed;
}

size_t oc_version_bytes(const oc_version *version) {
  size_t bytes = version->original->arena.held + version->parts->arena.held;
  if (version->program != version->original) bytes += version->program->arena.held;
  return bytes;
}
