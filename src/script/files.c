#include "script/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "script/built_in.h"
#include "script/fields.h"

enum { LARGEST_FILE_MIB = 16 };

static void close_file(void *file) { fclose(file); }
static void close_folder(void *folder) { closedir(folder); }

/* Pushes the file's text. Returns 0, or the error that stopped the reading. */
static int push_text(lua_State *L, FILE *file, const char *path) {
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  size_t got = BUFSIZ;
  while (got == BUFSIZ) {
    if (luaL_bufflen(&text) > (size_t)LARGEST_FILE_MIB << 20)
      oc_fail(oc_script_of(L)->guard, OPCOST_ERROR_LIMIT, "%s: it is past the limit of %d MiB",
              path, LARGEST_FILE_MIB);
    got = fread(luaL_prepbuffsize(&text, BUFSIZ), 1, BUFSIZ, file);
    luaL_addsize(&text, got);
  }
  int error = ferror(file) ? errno : 0;
  luaL_pushresult(&text);
  return error;
}

static int missing_or_failed(lua_State *L, const char *path, int error) {
  if (error != ENOENT && error != ENOTDIR && error != EISDIR) {
    opcost_status status = error == ENOMEM ? OPCOST_ERROR_MEMORY : OPCOST_ERROR_FILE;
    oc_fail(oc_script_of(L)->guard, status, "%s: %s", path, strerror(error));
  }
  lua_pushnil(L);
  return 1;
}

/* read_file(path) -> text, or nil if there is no such file */
static int read_file(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  const char *built_in = oc_within_built_in(path);
  if (built_in) {
    oc_push_built_in_file(L, built_in);
    return 1;
  }
  void **file = oc_defer(&oc_script_of(L)->scratch, close_file);
  *file = fopen(path, "rbe");
  if (!*file) return missing_or_failed(L, path, errno);
  int error = push_text(L, *file, path);
  close_file(*file);
  *file = NULL;
  return error ? missing_or_failed(L, path, error) : 1;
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

const luaL_Reg oc_file_functions[] = {
    {"read_file", read_file}, {"same_file", same_file}, {"list_folder", list_folder}, {NULL, NULL}};
