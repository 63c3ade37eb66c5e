/* What a cost rule says of an op, with every default filled in. */
#ifndef OC_WORK_H
#define OC_WORK_H

#include "graph/dtype.h"

typedef enum oc_unit { OC_VECTOR, OC_MATRIX, OC_UNIT_BY_KIND } oc_unit;

typedef struct oc_operand {
  int64_t bytes;      /* its size */
  int64_t moved;      /* read or written */
  int64_t allocated;  /* for an output */
  const char *layout; /* of an output; interned, or NULL */
  uint32_t alias;     /* the input that an output is a view of, or OC_NONE */
} oc_operand;

typedef struct oc_work {
  int64_t macs, ops, read, written, launches;
  int64_t output_bytes, workspace_bytes, persistent_bytes, params;
  int64_t compute_ns, time_ns, cost;
  double compute_efficiency, memory_efficiency, overhead_ns, stall_ns, floor_ns;
  oc_operand *inputs, *outputs;
  const char *rule, *family; /* NULL if there is none */
  const char *reason;        /* NULL unless it is inaccurate */
  oc_unit unit;
  oc_dtype dtype;
  uint32_t fused_into; /* an input, or OC_NONE */
  bool gives_compute_ns, gives_time_ns, persistent, unknown_shapes, unruled;
} oc_work;

#endif
