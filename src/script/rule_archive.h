/* The shipped rule files in one archive that the build writes, each with its text and its compiled
 * chunk. It is a file beside the rules, and with OPCOST_EMBED_RULES a part of the library. */
#ifndef OC_RULE_ARCHIVE_H
#define OC_RULE_ARCHIVE_H

#include <lua.h>

#include "base/arena.h"
#include "read/common/bytes.h"
#include "script/embedded.h"

/* The folder of the shipped rules in a library that has them built in. It does not exist. */
#define OC_BUILT_IN_RULES "(built in)/rules"

/* The archive, in a build with OPCOST_EMBED_RULES. In any other build the list is empty. */
extern const oc_embedded oc_built_in_files[];

typedef struct oc_rule_archive oc_rule_archive;

typedef struct oc_archived_file {
  oc_bytes_view text, chunk;
} oc_archived_file;

/* The built-in archive if there is one, or else the one beside that folder of rules. It lasts as
 * long as the arena. One that is missing or cut short has no files. */
oc_rule_archive *oc_open_rule_archive(oc_arena *arena, const char *rules_folder);

/* `name` is a path within the rules' folder. False if the archive has no such file. The bytes are
 * valid until the next call. */
bool oc_read_archived(oc_archived_file *out, oc_rule_archive *archive, const char *name);

/* Pushes a list of the names in a folder, which is "" or ends in a slash. */
void oc_push_archived_names(lua_State *L, const oc_rule_archive *archive, const char *folder);

#endif
