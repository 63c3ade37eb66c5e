/* What the loaded device and rule sets choose, as the core needs it. */
#ifndef OC_SETTINGS_H
#define OC_SETTINGS_H

#include "estimate/policy.h"
#include "estimate/timing.h"
#include "script/reads.h"
#include "script/script.h"

typedef struct oc_settings {
  int64_t revision;
  /* These two come back when the host goes back to a device that it has used. */
  int64_t rules_revision; /* at which this stack of rule sets was first used */
  int64_t first_revision; /* at which all of these settings were first used together */
  oc_policy policy;
  oc_device device;
  oc_reads device_reads; /* what those figures were worked out from */
  char measured_env[128];
} oc_settings;

/* Loads what is not loaded yet, and brings `settings` up to date. */
void oc_prepare(oc_script *script, oc_settings *settings);
/* The device and parameters that have changed since a revision, for the stack in use. */
oc_reads oc_changes_since(oc_script *script, int64_t revision);
/* The figures of an op record's own device, or of the engine's if `table` is NULL. */
void oc_record_device(oc_device *out, oc_script *script, const oc_attr *table);

/* Makes the evaluator at that stack index the one whose rules are asked. */
void oc_use_evaluator(const oc_script *script, int at);

#endif
