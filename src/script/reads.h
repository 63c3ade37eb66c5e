/* What a rule's result depends on besides its op, so that it is evaluated again only when needed.
 */
#ifndef OC_READS_H
#define OC_READS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Parameters share a bit where there are more of them than bits. */
enum { OC_PARAM_WORDS = 8 };

typedef struct oc_reads {
  uint64_t params[OC_PARAM_WORDS];
  uint32_t layer; /* the topmost one whose rule gave it */
  bool device, node, function;
  bool name;    /* of the node, or another text of its own */
  bool unknown; /* it measured an unknown dim */
} oc_reads;

void oc_note_param(oc_reads *reads, size_t index);
bool oc_has_param(const oc_reads *reads, size_t index);
void oc_note_layer(oc_reads *reads, int64_t layer);

/* Adds the device, the name, the layer and the parameters of `more`. */
void oc_add_reads(oc_reads *into, const oc_reads *more);

/* Whether they have the device or a parameter in common. */
bool oc_reads_meet(const oc_reads *a, const oc_reads *b);

#endif
