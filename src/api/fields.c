#include "api/fields.h"

#include <string.h>

#define FIELD(type, name, kind, unitless)                                                          \
  { #name, offsetof(type, name), kind, unitless }
#define INTEGER(type, name) FIELD(type, name, OPCOST_FIELD_INTEGER, false)
#define UNITLESS(type, name) FIELD(type, name, OPCOST_FIELD_INTEGER, true)
#define REAL(type, name) FIELD(type, name, OPCOST_FIELD_REAL, false)
#define FLAG(type, name) FIELD(type, name, OPCOST_FIELD_FLAG, false)
#define TEXT(type, name) FIELD(type, name, OPCOST_FIELD_TEXT, false)

static const opcost_field totals_fields[] = {
    INTEGER(opcost_totals, time_ns),
    INTEGER(opcost_totals, compute_ns),
    INTEGER(opcost_totals, memory_ns),
    INTEGER(opcost_totals, intermediate_ns),
    UNITLESS(opcost_totals, cost),
    INTEGER(opcost_totals, macs),
    INTEGER(opcost_totals, ops),
    INTEGER(opcost_totals, read_bytes),
    INTEGER(opcost_totals, written_bytes),
    INTEGER(opcost_totals, persistent_bytes),
    FLAG(opcost_totals, inaccurate),
    INTEGER(opcost_totals, params),
    INTEGER(opcost_totals, param_bytes),
    INTEGER(opcost_totals, peak_bytes),
    INTEGER(opcost_totals, peak_activation_bytes),
    INTEGER(opcost_totals, nodes),
    INTEGER(opcost_totals, inaccurate_nodes),
    INTEGER(opcost_totals, measured_nodes),
    INTEGER(opcost_totals, inaccurate_ns),
    INTEGER(opcost_totals, forward_ns),
    INTEGER(opcost_totals, backward_ns),
    INTEGER(opcost_totals, update_ns),
    INTEGER(opcost_totals, saved_bytes),
    INTEGER(opcost_totals, gradient_bytes),
    INTEGER(opcost_totals, optimizer_bytes),
    REAL(opcost_totals, mfu),
    INTEGER(opcost_totals, devices),
    INTEGER(opcost_totals, overlapped_ns),
    INTEGER(opcost_totals, time_low_ns),
    INTEGER(opcost_totals, time_high_ns),
    INTEGER(opcost_totals, uncalibrated_ns),
    {.name = NULL},
};

static const opcost_field node_fields[] = {
    TEXT(opcost_node, name),
    TEXT(opcost_node, op),
    INTEGER(opcost_node, time_ns),
    INTEGER(opcost_node, compute_ns),
    INTEGER(opcost_node, memory_ns),
    INTEGER(opcost_node, intermediate_ns),
    UNITLESS(opcost_node, cost),
    INTEGER(opcost_node, macs),
    INTEGER(opcost_node, ops),
    INTEGER(opcost_node, read_bytes),
    INTEGER(opcost_node, written_bytes),
    INTEGER(opcost_node, persistent_bytes),
    FLAG(opcost_node, inaccurate),
    TEXT(opcost_node, domain),
    TEXT(opcost_node, function),
    TEXT(opcost_node, rule),
    TEXT(opcost_node, family),
    TEXT(opcost_node, reason),
    TEXT(opcost_node, fused_into),
    INTEGER(opcost_node, output_bytes),
    INTEGER(opcost_node, live_bytes),
    INTEGER(opcost_node, runs),
    INTEGER(opcost_node, start_ns),
    FLAG(opcost_node, unknown_shapes),
    FLAG(opcost_node, measured),
    TEXT(opcost_node, bound),
    TEXT(opcost_node, scope),
    TEXT(opcost_node, device),
    INTEGER(opcost_node, params),
    INTEGER(opcost_node, param_bytes),
    TEXT(opcost_node, phase),
    TEXT(opcost_node, origin),
    TEXT(opcost_node, stream),
    {.name = NULL},
};

static const opcost_field group_fields[] = {
    TEXT(opcost_group, name),
    INTEGER(opcost_group, nodes),
    INTEGER(opcost_group, time_ns),
    INTEGER(opcost_group, compute_ns),
    INTEGER(opcost_group, memory_ns),
    INTEGER(opcost_group, intermediate_ns),
    INTEGER(opcost_group, cost),
    INTEGER(opcost_group, macs),
    INTEGER(opcost_group, ops),
    INTEGER(opcost_group, read_bytes),
    INTEGER(opcost_group, written_bytes),
    INTEGER(opcost_group, output_bytes),
    FLAG(opcost_group, inaccurate),
    INTEGER(opcost_group, params),
    INTEGER(opcost_group, param_bytes),
    {.name = NULL},
};

static const opcost_field explanation_fields[] = {
    TEXT(opcost_explanation, dtype),
    TEXT(opcost_explanation, unit),
    REAL(opcost_explanation, mac_gigaops),
    REAL(opcost_explanation, gigaops),
    REAL(opcost_explanation, compute_efficiency),
    REAL(opcost_explanation, fused_compute_ns),
    REAL(opcost_explanation, gb_per_sec),
    REAL(opcost_explanation, memory_efficiency),
    REAL(opcost_explanation, main_bytes),
    REAL(opcost_explanation, missed),
    REAL(opcost_explanation, intermediate_read_gb_per_sec),
    REAL(opcost_explanation, intermediate_write_gb_per_sec),
    INTEGER(opcost_explanation, launches),
    REAL(opcost_explanation, launch_ns),
    REAL(opcost_explanation, overhead_ns),
    REAL(opcost_explanation, stall_ns),
    REAL(opcost_explanation, floor_ns),
    FLAG(opcost_explanation, overlap),
    REAL(opcost_explanation, overlap_exponent),
    FLAG(opcost_explanation, gives_compute_ns),
    FLAG(opcost_explanation, gives_time_ns),
    INTEGER(opcost_explanation, time_low_ns),
    INTEGER(opcost_explanation, time_high_ns),
    TEXT(opcost_explanation, uncalibrated),
    REAL(opcost_explanation, link_ns),
    {.name = NULL},
};

static const opcost_field kernel_fields[] = {
    TEXT(opcost_kernel, name),
    INTEGER(opcost_kernel, count),
    INTEGER(opcost_kernel, read_bytes),
    INTEGER(opcost_kernel, written_bytes),
    INTEGER(opcost_kernel, time_ns),
    INTEGER(opcost_kernel, compute_ns),
    INTEGER(opcost_kernel, memory_ns),
    INTEGER(opcost_kernel, intermediate_ns),
    TEXT(opcost_kernel, bound),
    FLAG(opcost_kernel, main),
    {.name = NULL},
};

const opcost_field *opcost_fields(opcost_struct which) {
  switch (which) {
  case OPCOST_STRUCT_TOTALS: return totals_fields;
  case OPCOST_STRUCT_NODE: return node_fields;
  case OPCOST_STRUCT_GROUP: return group_fields;
  case OPCOST_STRUCT_EXPLANATION: return explanation_fields;
  case OPCOST_STRUCT_KERNEL: return kernel_fields;
  }
  return NULL;
}

const opcost_field *oc_node_field(oc_guard *guard, const char *name) {
  if (!name) oc_fail(guard, OPCOST_ERROR_ARGUMENT, "a field's name is missing");
  for (const opcost_field *field = node_fields; field->name; field++)
    if (strcmp(field->name, name) == 0) return field;
  oc_fail(guard, OPCOST_ERROR_ARGUMENT, "nodes have no field '%s'", name);
}

size_t oc_field_size(const opcost_field *field) {
  static const size_t sizes[] = {[OPCOST_FIELD_INTEGER] = sizeof(int64_t),
                                 [OPCOST_FIELD_REAL] = sizeof(double),
                                 [OPCOST_FIELD_FLAG] = sizeof(bool),
                                 [OPCOST_FIELD_TEXT] = sizeof(const char *)};
  return sizes[field->kind];
}
