/* Files that people take for a model that opcost reads, and the way to one. */
#ifndef OC_FOREIGN_H
#define OC_FOREIGN_H

#include "read/common/bytes.h"

/* Each says what the file is and what to do about it, or returns NULL. `path` may be NULL. */
const char *oc_foreign_by_content(oc_bytes_view start);
const char *oc_foreign_by_name(const char *path);

#endif
