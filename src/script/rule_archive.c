/* packaging/cmake/compile_rules.lua writes an archive: a header, an entry for each file in the
 * order of their names, the names, and then each file's text and chunk. */
#include "script/rule_archive.h"

#include <string.h>
#include <unistd.h>

#include "read/common/file.h"
#include "script/fields.h"

typedef struct header {
  uint32_t archive_size, file_count, names_size;
} header;

typedef struct entry {
  uint32_t name;   /* an offset in the names, each of which ends in a NUL */
  uint32_t offset; /* of the text in the archive; the chunk follows it */
  uint32_t text_size, chunk_size;
} entry;

struct oc_rule_archive {
  oc_arena *arena;
  oc_file file;
  size_t file_count;
  const entry *entries;
  const char *names;
  OC_LIST(uint8_t) last_read;
};

static oc_file open_file(oc_arena *arena, const char *rules_folder) {
  const oc_embedded *built_in = &oc_built_in_files[0];
  if (built_in->name) return (oc_file){.bytes = {built_in->bytes, built_in->size}};
  const char *path = oc_format(arena, "%s.compiled", rules_folder);
  if (access(path, R_OK) != 0) return (oc_file){0};
  return oc_file_open(arena, path);
}

static void read_index(oc_rule_archive *archive) {
  header start = {0};
  oc_file_read(&archive->file, &start, 0, sizeof start);
  if (start.archive_size != oc_file_size(&archive->file)) return;
  size_t entries_size = start.file_count * sizeof(entry);
  size_t size = entries_size + start.names_size;
  if (sizeof start + size > start.archive_size) return;
  char *index = OC_NEW(archive->arena, char, size);
  oc_file_copy(&archive->file, index, sizeof start, size);
  archive->file_count = start.file_count;
  archive->entries = (const entry *)index;
  archive->names = index + entries_size;
}

oc_rule_archive *oc_open_rule_archive(oc_arena *arena, const char *rules_folder) {
  oc_rule_archive *archive = OC_NEW(arena, oc_rule_archive, 1);
  archive->arena = arena;
  archive->file = open_file(arena, rules_folder);
  read_index(archive);
  return archive;
}

static const char *name_at(const oc_rule_archive *archive, size_t index) {
  return archive->names + archive->entries[index].name;
}

static const entry *find(const oc_rule_archive *archive, const char *name) {
  size_t low = 0;
  size_t high = archive->file_count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    int order = strcmp(name, name_at(archive, middle));
    if (order == 0) return &archive->entries[middle];
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return NULL;
}

bool oc_read_archived(oc_archived_file *out, oc_rule_archive *archive, const char *name) {
  const entry *found = find(archive, name);
  if (!found) return false;
  size_t size = (size_t)found->text_size + found->chunk_size;
  uint8_t *bytes = OC_RESERVE(archive->arena, archive->last_read, size);
  out->text = (oc_bytes_view){bytes, found->text_size};
  out->chunk = (oc_bytes_view){bytes + found->text_size, found->chunk_size};
  return oc_file_read(&archive->file, bytes, found->offset, size) == size;
}

/* The files of a subfolder are next to each other, so its name is compared with the last only. */
void oc_push_archived_names(lua_State *L, const oc_rule_archive *archive, const char *folder) {
  size_t folder_length = strlen(folder);
  const char *last = "";
  lua_newtable(L);
  for (size_t i = 0; i < archive->file_count; i++) {
    const char *path = name_at(archive, i);
    if (strncmp(path, folder, folder_length) != 0) continue;
    const char *name = path + folder_length;
    size_t length = strcspn(name, "/");
    if (strncmp(name, last, length + 1) == 0) continue;
    last = name;
    lua_pushlstring(L, name, length);
    oc_append(L);
  }
}
