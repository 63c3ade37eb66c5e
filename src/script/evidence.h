/* What measurements support the device and the rules in use, as lua/opcost/runtime/evidence.lua
 * works it out. An error is the logarithm of the factor within which nine real times in ten lie. */
#ifndef OC_EVIDENCE_H
#define OC_EVIDENCE_H

#include "base/map.h"
#include "graph/dtype.h"
#include "script/reads.h"
#include "script/script.h"

/* Why a time is uncalibrated. With no `cause`, it is not. */
typedef struct oc_doubt {
  const char *cause, *reason;
  double error;
} oc_doubt;

typedef OC_LIST(oc_doubt) oc_doubt_list;

/* What was measured of one family. */
typedef struct oc_family_evidence {
  double error; /* of one op */
  double least_ns, most_ns;
  uint64_t mac_widths; /* bit n - 1 is set if its MACs were measured in a dtype of n bits */
  oc_doubt doubt;
} oc_family_evidence;

typedef struct oc_evidence {
  int64_t revision;
  bool not_calibrated;
  double model_error; /* of a whole model; 0 if none was measured */
  oc_map families;    /* of oc_family_evidence, by name */
  oc_doubt of_all;
  oc_doubt_list of_params, of_layers; /* by their indices in Lua */
  oc_reads doubted_params;
  /* The reasons of these four end where a family's name is to follow. */
  oc_doubt unmeasured, too_small, too_large, other_dtype;
  oc_doubt assumed;    /* its reason is the rule's */
  oc_doubt own_device; /* of an op record */
} oc_evidence;

/* Brings `evidence` up to date. If it has changed, `arena` is emptied and then holds it. */
void oc_update_evidence(oc_evidence *evidence, oc_arena *arena, oc_script *script);

static inline uint64_t oc_width_bit(oc_dtype dtype) {
  enum { WIDEST = 64 };
  int bits = oc_dtype_about(dtype)->bits;
  if (bits < 1 || bits > WIDEST) bits = WIDEST;
  return UINT64_C(1) << (bits - 1);
}

#endif
