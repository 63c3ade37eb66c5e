/* Files that were packed with gzip. */
#ifndef OC_COMMON_GZIP_H
#define OC_COMMON_GZIP_H

#include "read/common/file.h"

/* If the file is gzipped, puts what it holds in its place. That lasts as long as the arena. */
void oc_gunzip(oc_arena *arena, oc_file *file);

#endif
