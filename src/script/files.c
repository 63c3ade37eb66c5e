#include "script/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "script/fields.h"
#include "script/rule_archive.h"

enum { LARGEST_FILE_MIB = 16, PIECE_BYTES = 16 * 1024 };

static void close_file(void *file) { fclose(file); }
static void close_folder(void *folder) { closedir(folder); }

static void forget_archive(void *script) { ((oc_script *)script)->archive = NULL; }

/* It stays open to the end of the host's call, so an idle engine holds no file. */
static oc_rule_archive *shipped_archive(lua_State *L) {
  oc_script *script = oc_script_of(L);
  if (script->archive) return script->archive;
  *oc_defer(&script->scratch, forget_archive) = script;
  script->archive = oc_open_rule_archive(&script->scratch, script->shipped_rules);
  return script->archive;
}

/* The path within the built-in rules; NULL for a path that is outside them. */
static const char *within_built_in(const char *path) {
  return oc_after_prefix(path, OC_BUILT_IN_RULES "/");
}

static bool push_built_in(lua_State *L, const char *name) {
  oc_archived_file file;
  if (!oc_read_archived(&file, shipped_archive(L), name)) return false;
  lua_pushlstring(L, (const char *)file.text.data, file.text.size);
  return true;
}

/* Returns 0, or the error that stopped the reading. */
static int push_contents(lua_State *L, FILE *file, const char *path) {
  char piece[PIECE_BYTES];
  int pieces = 0;
  setvbuf(file, NULL, _IONBF, 0);
  while (!feof(file)) {
    if (pieces > (LARGEST_FILE_MIB << 20) / PIECE_BYTES)
      oc_fail(oc_script_of(L)->guard, OPCOST_ERROR_LIMIT, "%s: it is past the limit of %d MiB",
              path, LARGEST_FILE_MIB);
    size_t size = fread(piece, 1, sizeof piece, file);
    if (ferror(file)) return errno;
    oc_reserve_stack(oc_script_of(L), 1);
    lua_pushlstring(L, piece, size);
    pieces++;
  }
  lua_concat(L, pieces);
  return 0;
}

static bool push_from_disk(lua_State *L, const char *path) {
  oc_script *script = oc_script_of(L);
  void **file = oc_defer(&script->scratch, close_file);
  *file = fopen(path, "rbe");
  int error = *file ? push_contents(L, *file, path) : errno;
  if (*file) close_file(*file);
  *file = NULL;
  if (!error) return true;
  if (error == ENOENT || error == ENOTDIR || error == EISDIR) return false;
  opcost_status status = error == ENOMEM ? OPCOST_ERROR_MEMORY : OPCOST_ERROR_FILE;
  oc_fail(script->guard, status, "%s: %s", path, strerror(error));
}

/* read_file(path) -> text, or nil if there is no such file */
static int read_file(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  const char *built_in = within_built_in(path);
  bool found = built_in ? push_built_in(L, built_in) : push_from_disk(L, path);
  if (!found) lua_pushnil(L);
  return 1;
}

/* load_archived(name, text) -> the chunk that the build compiled from a shipped file. Nothing if
 * the file had another text then, or has no chunk that this Lua loads. */
static int load_archived(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  size_t size = 0;
  const char *text = luaL_checklstring(L, 2, &size);
  oc_archived_file file;
  if (!oc_read_archived(&file, shipped_archive(L), name)) return 0;
  if (size != file.text.size || memcmp(text, file.text.data, size) != 0) return 0;
  const char *chunk = (const char *)file.chunk.data;
  if (luaL_loadbufferx(L, chunk, file.chunk.size, name, "b") != LUA_OK) return 0;
  return 1;
}

/* same_file(a, b): whether two paths lead to one file */
static int same_file(lua_State *L) {
  const char *first = luaL_checkstring(L, 1);
  const char *second = luaL_checkstring(L, 2);
  struct stat a;
  struct stat b;
  bool both_exist = stat(first, &a) == 0 && stat(second, &b) == 0;
  bool is_one_file = both_exist && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
  lua_pushboolean(L, is_one_file || strcmp(first, second) == 0);
  return 1;
}

/* list_folder(path) -> names, without the hidden ones */
static int list_folder(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  const char *built_in = within_built_in(path);
  if (built_in) {
    oc_push_archived_names(L, shipped_archive(L), built_in);
    return 1;
  }
  void **folder = oc_defer(&oc_script_of(L)->scratch, close_folder);
  lua_newtable(L);
  *folder = opendir(path);
  if (!*folder) return 1;
  for (const struct dirent *entry = readdir(*folder); entry; entry = readdir(*folder)) {
    if (entry->d_name[0] == '.') continue;
    lua_pushstring(L, entry->d_name);
    oc_append(L);
  }
  return 1;
}

const luaL_Reg oc_file_functions[] = {{"read_file", read_file},
                                      {"load_archived", load_archived},
                                      {"same_file", same_file},
                                      {"list_folder", list_folder},
                                      {NULL, NULL}};
