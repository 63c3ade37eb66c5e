/* Small tensors that a model keeps in files beside it. */
#ifndef OC_EXTERNAL_H
#define OC_EXTERNAL_H

#include "base/arena.h"

/* Start one as `(oc_external){path, an arena of its own}`; with no path, nothing is ever found. */
typedef struct oc_external {
  const char *model_path;
  oc_arena *arena;      /* holds what follows */
  const char *location; /* the file asked for last */
  void **stream;        /* and its FILE, if it can be read */
} oc_external;

/* False if the bytes are not there. A file outside the model's folder, whether by an absolute path,
 * by ".." or by a link, is never opened: it counts as missing. */
bool oc_external_read(void *out, oc_external *external, const char *location, int64_t offset,
                      size_t size);

#endif
