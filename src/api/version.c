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

const oc_version *oc_next_version(oc_edit *edit, oc_arena *scratch, const oc_version *version) {
  oc_arena *arena = oc_arena_shared(scratch);
  oc_arena_hold(arena, version->parts_arena);
  oc_version *next = oc_copy(arena, version, 1, sizeof *version);
  *edit = oc_begin_edit(arena, version->program, version->parts, scratch);
  next->arena = arena;
  next->program = edit->program;
  return next;
}

const oc_version *oc_renewed_version(oc_arena *scratch, const oc_version *version) {
  if (version->program == version->original)
    return oc_first_version(scratch, version->original_arena, version->original);
  oc_version *renewed = start_version(scratch, version->original_arena, version->original);
  oc_edit edit = oc_begin_edit(renewed->arena, version->program, renewed->parts, scratch);
  oc_graph *graph = edit.program->main;
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (graph->nodes.items[i].edited) oc_move_node(edit.parts, scratch, &graph->nodes.items[i]);
  oc_end_edit(&edit);
  renewed->program = edit.program;
  renewed->cache = oc_cache_new(&renewed->parts->pool);
  return renewed;
}

size_t oc_version_bytes(const oc_version *version) {
  size_t bytes = version->original->arena.held + version->parts->arena.held;
  if (version->program != version->original) bytes += version->program->arena.held;
  return bytes;
}
