#include "script/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "script/built_in.h"
#include "script/fields.h"

enum { LARGEST_FILE_MIB = 16, PIECE_BYTES = 32 * 1024 };

static void close_file(void *file) { fclose(file); }
static void close_folder(void *folder) { closedir(folder); }

/* Returns 0, or the error that stopped the reading. */
static int add_rest(luaL_Buffer *contents, FILE *file, const char *path) {
  size_t got = PIECE_BYTES;
  setvbuf(file, NULL, _IONBF, 0);
  while (got == PIECE_BYTES) {
    if (luaL_bufflen(contents) > (size_t)LARGEST_FILE_MIB << 20)
      oc_fail(oc_script_of(contents->L)->guard, OPCOST_ERROR_LIMIT,
              "%s: it is past the limit of %d MiB", path, LARGEST_FILE_MIB);
    got = fread(luaL_prepbuffsize(contents, PIECE_BYTES), 1, PIECE_BYTES, file);
    luaL_addsize(contents, got);
  }
  return ferror(file) ? errno : 0;
}

/* Starts a buffer that holds the file. False if there is no such file. */
static bool read_contents(luaL_Buffer *contents, lua_State *L, const char *path) {
  oc_script *script = oc_script_of(L);
  luaL_buffinit(L, contents);
  const char *built_in = oc_within_built_in(path);
  if (built_in) return oc_add_built_in_file(contents, built_in);

  void **file = oc_defer(&script->scratch, close_file);
  *file = fopen(path, "rbe");
  int error = *file ? add_rest(contents, *file, path) : errno;
  if (*file) close_file(*file);
  *file = NULL;
  if (!error) return true;
  if (error == ENOENT || error == ENOTDIR || error == EISDIR) return false;
  opcost_status status = error == ENOMEM ? OPCOST_ERROR_MEMORY : OPCOST_ERROR_FILE;
  oc_fail(script->guard, status, "%s: %s", path, strerror(error));
}

/* read_file(path) -> text, or nil if there is no such file */
static int read_file(lua_State *L) {
  luaL_Buffer text;
  if (read_contents(&text, L, luaL_checkstring(L, 1)))
    luaL_pushresult(&text);
  else
    lua_pushnil(L);
  return 1;
}

/* load_stored(path, text) -> the chunk that follows this text in a file that the build has stored.
 * Nothing if the file is missing, starts with another text, or has no chunk that this Lua loads. */
static int load_stored(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  size_t length = 0;
  const char *text = luaL_checklstring(L, 2, &length);
  luaL_Buffer stored;
  if (!read_contents(&stored, L, path)) return 0;
  const char *bytes = luaL_buffaddr(&stored);
  size_t size = luaL_bufflen(&stored);
  if (size <= length || memcmp(bytes, text, length) != 0) return 0;
  if (luaL_loadbufferx(L, bytes + length, size - length, path, "b") != LUA_OK) return 0;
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
  const char *built_in = oc_within_built_in(path);
  if (built_in) {
    oc_push_built_in_names(L, built_in);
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
                                      {"load_stored", load_stored},
                                      {"same_file", same_file},
                                      {"list_folder", list_folder},
                                      {NULL, NULL}};
