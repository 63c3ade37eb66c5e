#include "graph/modules.h"

#include "base/limits.h"

void oc_program_add_module(oc_program *program, const char *scope, size_t scope_length,
                           const char *class_name, size_t class_length) {
  size_t start = class_length;
  while (start > 0 && class_name[start - 1] != '.') start--;
  size_t length = class_length - start;
  if (length == 0 || length > OC_MAX_NAME || scope_length > OC_MAX_NAME) return;
  oc_entry *module = oc_map_put(&program->modules, scope, scope_length, NULL);
  if (!module->constant) module->constant = oc_intern(&program->pool, class_name + start, length);
}

bool oc_program_has_module(const oc_program *program, const char *scope, size_t scope_length) {
  return oc_map_find(&program->modules, scope, scope_length) != NULL;
}
