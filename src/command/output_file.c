/* A file is written beside its target and then renamed. A device, a pipe, or a descriptor that the
 * command was given, as in `-o /dev/stdout >> log`, cannot be replaced and is written to directly.
 */
#include "command/output_file.h"

#include "base/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_NAME ".opcost-XXXXXX"

enum { MOST_LINKS = 40 }; /* as Linux follows */

/* What a path names, once its links are followed. */
typedef struct target {
  char folder[PATH_MAX];
  char path[PATH_MAX + NAME_MAX + 2];
  int descriptor; /* the one of ours that it names, or -1 */
  bool is_direct;
  mode_t mode; /* that the new file gets */
} target;

/* A temporary file. While it exists, the signals that would end the command are held back. */
typedef struct temporary {
  char path[PATH_MAX + sizeof "/" TEMPORARY_NAME];
  int descriptor;
  sigset_t held, old_mask;
} temporary;

/* ---- Targets. Each function that returns a bool sets errno when it is false. ---- */

static bool fail_with(int error) {
  errno = error;
  return false;
}

/* Resolves all but the last part of the path, which need not exist. */
static bool set_path(target *out, const char *path) {
  const char *slash = strrchr(path, '/');
  const char *name = slash ? slash + 1 : path;
  if (!*path) return fail_with(ENOENT);
  if (strlen(path) >= PATH_MAX || strlen(name) > NAME_MAX) return fail_with(ENAMETOOLONG);
  char folder[PATH_MAX] = ".";
  if (slash) snprintf(folder, sizeof folder, "%.*s", (int)(name - path), path);
  if (!realpath(folder, out->folder)) return false;
  snprintf(out->path, sizeof out->path, "%s/%.*s", out->folder, NAME_MAX, name);
  return true;
}

static int named_descriptor(const target *link) {
  char ours[PATH_MAX];
  if (!realpath("/proc/self/fd", ours) || strcmp(ours, link->folder) != 0) return -1;
  return (int)strtol(strrchr(link->path, '/') + 1, NULL, 10);
}

static bool follow_links(target *out, const char *path) {
  if (!set_path(out, path)) return false;
  for (int i = 0; i < MOST_LINKS; i++) {
    char link[PATH_MAX] = "";
    if (readlink(out->path, link, sizeof link - 1) < 0) return true;
    out->descriptor = named_descriptor(out);
    if (out->descriptor >= 0) return true;
    char next[2 * PATH_MAX];
    snprintf(next, sizeof next, "%s/%s", link[0] == '/' ? "" : out->folder, link);
    if (!set_path(out, next)) return false;
  }
  return fail_with(ELOOP);
}

static mode_t mode_for_new_file(void) {
  mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

static bool find_target(target *out, const char *path) {
  *out = (target){.descriptor = -1, .mode = mode_for_new_file()};
  if (!follow_links(out, path)) return false;
  if (out->descriptor >= 0) {
    out->is_direct = true;
    bool is_read_only = (fcntl(out->descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY;
    return !is_read_only || fail_with(EBADF);
  }
  struct stat old;
  if (stat(path, &old) != 0) return errno == ENOENT;
  if (S_ISDIR(old.st_mode)) return fail_with(EISDIR);
  out->is_direct = !S_ISREG(old.st_mode);
  out->mode = old.st_mode & ALLPERMS;
  return access(path, W_OK) == 0;
}

/* ---- Temporary files ---- */

static void hold_signals(temporary *file) {
  static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  sigemptyset(&file->held);
  for (size_t i = 0; i < OC_COUNT(endings); i++) {
    struct sigaction action;
    sigaction(endings[i], NULL, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&file->held, endings[i]);
  }
  sigprocmask(SIG_BLOCK, &file->held, &file->old_mask);
}

/* A signal that came in the meantime takes effect here. */
static void release_signals(const temporary *file) {
  sigprocmask(SIG_SETMASK, &file->old_mask, NULL);
}

static bool is_interrupted(const temporary *file) {
  sigset_t pending;
  sigpending(&pending);
  sigandset(&pending, &pending, &file->held);
  return !sigisemptyset(&pending);
}

static bool start_temporary(temporary *out, const target *to) {
  snprintf(out->path, sizeof out->path, "%s/" TEMPORARY_NAME, to->folder);
  hold_signals(out);
  out->descriptor = mkostemp(out->path, O_CLOEXEC);
  if (out->descriptor < 0) {
    release_signals(out);
    return false;
  }
  fchmod(out->descriptor, to->mode);
  return true;
}

static void discard_temporary(const temporary *file) {
  close(file->descriptor);
  unlink(file->path);
  release_signals(file);
}

/* Puts the file in the target's place. Returns an error number, or 0. */
static int commit_temporary(const temporary *file, const target *to) {
  if (fsync(file->descriptor) != 0 || rename(file->path, to->path) != 0) {
    int error = errno;
    discard_temporary(file);
    return error;
  }
  close(file->descriptor);
  release_signals(file);
  return 0;
}

/* After Ctrl-C a write fails, so that a long output ends at once. */
static ssize_t write_temporary(void *cookie, const char *bytes, size_t size) {
  const temporary *file = cookie;
  if (is_interrupted(file)) {
    errno = EINTR;
    return 0;
  }
  size_t done = 0;
  while (done < size) {
    ssize_t written = write(file->descriptor, bytes + done, size - done);
    if (written <= 0) break;
    done += (size_t)written;
  }
  return (ssize_t)done;
}

/* ---- The Lua functions ---- */

static int cannot_write(lua_State *L, int error) {
  lua_pushfstring(L, "%s: cannot be written: %s", lua_tostring(L, 1), strerror(error));
  return lua_error(L);
}

static int close_stream(lua_State *L) {
  const luaL_Stream *stream = lua_touserdata(L, 1);
  return luaL_fileresult(L, fclose(stream->f) == 0, NULL);
}

/* Closes the stream, and returns the first error number or 0. */
static int finish_stream(luaL_Stream *stream) {
  if (!stream->closef) return 0;
  stream->closef = NULL;
  errno = EIO; /* should an earlier write have failed unnoticed */
  bool written = fflush(stream->f) == 0 && !ferror(stream->f);
  int error = written ? 0 : errno;
  if (fclose(stream->f) != 0 && !error) error = errno;
  return error;
}

enum { RAISED = -1 };

/* Calls the function below the stream at the top of the stack, with `file` as that stream. Returns
 * 0, an error number, or RAISED with the error on the stack. */
static int write_through(lua_State *L, FILE *file) {
  if (!file) return errno;
  luaL_Stream *stream = lua_touserdata(L, -1);
  *stream = (luaL_Stream){.f = file, .closef = close_stream};
  lua_pushvalue(L, -2);
  lua_pushvalue(L, -2);
  bool raised = lua_pcall(L, 1, 0, 0) != LUA_OK;
  int error = finish_stream(stream);
  return raised ? RAISED : error;
}

static int write_whole(lua_State *L, const target *to) {
  temporary file;
  if (!start_temporary(&file, to)) return errno;
  cookie_io_functions_t functions = {.write = write_temporary};
  int error = write_through(L, fopencookie(&file, "w", functions));
  if (!error) return commit_temporary(&file, to);
  discard_temporary(&file);
  return error;
}

static FILE *open_directly(const target *to, const char *path) {
  if (to->descriptor < 0) return fopen(path, "we");
  return fdopen(dup(to->descriptor), "w");
}

int oc_replace_file(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  target to;
  if (!find_target(&to, path)) return cannot_write(L, errno);
  lua_settop(L, 2);
  luaL_Stream *stream = lua_newuserdatauv(L, sizeof *stream, 0);
  stream->closef = NULL;
  luaL_setmetatable(L, LUA_FILEHANDLE);
  int error = to.is_direct ? write_through(L, open_directly(&to, path)) : write_whole(L, &to);
  if (error == RAISED) return lua_error(L);
  return error ? cannot_write(L, error) : 0;
}

int oc_check_writable(lua_State *L) {
  target to;
  if (!find_target(&to, luaL_checkstring(L, 1))) return cannot_write(L, errno);
  if (to.is_direct) return 0;
  temporary probe;
  if (!start_temporary(&probe, &to)) return cannot_write(L, errno);
  discard_temporary(&probe);
  lua_pushstring(L, to.path);
  return 1;
}
