/* The shipped rules are in share/opcost/rules, in a folder above this code's own file. So a build
 * or an installed tree can be moved. */
#include "api/locate.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/guard.h"
#include "script/rule_archive.h"

enum { HIGHEST = 4 /* folders: lib/lua/5.4/opcost/core.so is the deepest of our files */ };

/* A host that links the static library is nowhere near the rules, nor is a rock's module. They are
 * then where the build says, or else where the Debian package puts them. */
static const char *const fixed_folders[] = {OPCOST_RULES_FOLDER, "/usr/share/opcost/rules"};

/* The path has no links in it. */
static bool find_own_file(char path[static PATH_MAX]) {
  static const char anchor = 0;
  Dl_info symbol;
  const struct link_map *object = NULL;
  bool shared = dladdr1(&anchor, &symbol, (void **)&object, RTLD_DL_LINKMAP) && *object->l_name;
  if (shared) return realpath(object->l_name, path) != NULL;
  ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - 1);
  if (length < 0) return false;
  path[length] = '\0';
  return true;
}

static char *find_above_own_file(void) {
  char folder[PATH_MAX];
  char rules[PATH_MAX + sizeof "/share/opcost/rules"];
  if (!find_own_file(folder)) return NULL;
  for (int up = 0; up <= HIGHEST; up++) {
    char *slash = strrchr(folder, '/');
    if (!slash) break;
    *slash = '\0';
    snprintf(rules, sizeof rules, "%s/share/opcost/rules", folder);
    if (access(rules, R_OK) == 0) return strdup(rules);
  }
  return NULL;
}

char *oc_find_shipped_rules(void) {
  if (oc_built_in_files[0].name) return strdup(OC_BUILT_IN_RULES);
  char *above = find_above_own_file();
  if (above) return above;
  for (size_t i = 0; i < OC_COUNT(fixed_folders); i++)
    if (access(fixed_folders[i], R_OK) == 0) return strdup(fixed_folders[i]);
  return NULL;
}
