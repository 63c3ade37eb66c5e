/* A model's list of rewrites, which the runtime keeps under a key, and the running of one. All but
 * oc_forget_rewrites() are for use within a protected call. */
#ifndef OC_REWRITE_RUN_H
#define OC_REWRITE_RUN_H

#include "script/reads.h"
#include "script/rewrite/editing.h"

/* What the rewrites of a model read and said. */
typedef struct oc_rewrite_log {
  oc_arena *arena;
  oc_reads reads;
  OC_LIST(const char *) names; /* in the order in which they ran */
  OC_LIST(const char *) notes;
  int64_t devices; /* that they spread the model over */
} oc_rewrite_log;

/* Loads a rewrite and adds it to the list. Pops its source, and above that its parameters. */
void oc_add_rewrite(oc_script *script, const void *key);
void oc_copy_rewrites(oc_script *script, const void *key, const void *from);
void oc_forget_rewrites(oc_script *script, const void *key);

/* Queues the rewrites that the rule set asks for on such a program, then those of the key, which
 * may be NULL. Returns how many there are. */
size_t oc_queue_rewrites(oc_script *script, const void *key, const oc_program *program);

/* Runs the queued rewrite at `index`, from 0, on the draft. Returns the name of its file. */
const char *oc_run_rewrite(oc_rewrite_log *log, oc_editing *editing, size_t index);

/* Runs body(argument) with the cost rules that give each op its family in the place of those in
 * use. The shape rules stay. */
void oc_with_family_rules(oc_script *script, void (*body)(void *), void *argument);

#endif
