#include "script/reads.h"

void oc_note_param(oc_reads *reads, size_t index) {
  reads->params[index / 64 % OC_PARAM_WORDS] |= UINT64_C(1) << index % 64;
}

bool oc_has_param(const oc_reads *reads, size_t index) {
  return reads->params[index / 64 % OC_PARAM_WORDS] >> index % 64 & 1;
}

void oc_note_layer(oc_reads *reads, int64_t layer) {
  if (layer > reads->layer) reads->layer = (uint32_t)layer;
}

void oc_add_reads(oc_reads *into, const oc_reads *more) {
  for (int i = 0; i < OC_PARAM_WORDS; i++) into->params[i] |= more->params[i];
  into->device |= more->device;
  into->name |= more->name;
  oc_note_layer(into, more->layer);
}

bool oc_reads_meet(const oc_reads *a, const oc_reads *b) {
  uint64_t common = a->device && b->device;
  for (int i = 0; i < OC_PARAM_WORDS; i++) common |= a->params[i] & b->params[i];
  return common != 0;
}
