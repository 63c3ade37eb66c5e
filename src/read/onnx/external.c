#include "read/onnx/external.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_within(const char *folder, const char *path) {
  size_t length = strlen(folder);
  return strncmp(path, folder, length) == 0 && (path[length] == '/' || folder[length - 1] == '/');
}

/* NULL unless it is a regular file within the model's folder. */
static FILE *open_beside(oc_arena *arena, const char *model_path, const char *location) {
  if (location[0] == '/') return NULL;
  char folder[PATH_MAX];
  char *path_copy = oc_copy_text(arena, model_path, strlen(model_path));
  if (!realpath(dirname(path_copy), folder)) return NULL;
  char path[PATH_MAX];
  if (!realpath(oc_format(arena, "%s/%s", folder, location), path)) return NULL;
  if (!is_within(folder, path)) return NULL;
  struct stat about;
  if (stat(path, &about) != 0 || !S_ISREG(about.st_mode)) return NULL;
  return fopen(path, "rbe");
}

static void close_stream(void *stream) { fclose(stream); }

bool oc_external_read(void *out, oc_external *external, const char *location, int64_t offset,
                      size_t size) {
  if (!external->model_path) return false;
  if (!external->location || strcmp(location, external->location) != 0) {
    oc_arena_reset(external->arena);
    external->location = oc_copy_text(external->arena, location, strlen(location));
    external->stream = oc_defer(external->arena, close_stream);
    *external->stream = open_beside(external->arena, external->model_path, location);
  }
  FILE *stream = *external->stream;
  return stream && pread(fileno(stream), out, size, offset) == (ssize_t)size;
}
