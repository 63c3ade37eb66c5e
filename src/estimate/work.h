/* What a cost rule says of an op, with every default filled in. */
#ifndef OC_WORK_H
#define OC_WORK_H

#include "base/arena.h"
#include "graph/dtype.h"

typedef enum oc_unit { OC_VECTOR, OC_MATRIX, OC_UNIT_BY_KIND } oc_unit;

typedef struct oc_operand {
  int64_t bytes;      /* its size */
  int64_t moved;      /* read or written */
  int64_t allocated;  /* for an output */
  const char *layout; /* of an output; interned, or NULL */
  uint32_t alias;     /* the input that an output is a view of, or OC_NONE */
} oc_operand;

/* A kernel that an op starts beside its main one. The figures are those of one launch. */
typedef struct oc_kernel {
  const char *name;
  int64_t count; /* of launches */
  int64_t read, written;
  double compute_ns, stall_ns, overhead_ns;
  bool before; /* it runs before the main kernel */
} oc_kernel;

typedef struct oc_work {
  int64_t macs, ops;
  int64_t read, written; /* by all its kernels */

  /* Its main kernel, which does the operations and moves the operands. */
  const char *kernel; /* its name, or NULL */
  oc_operand *inputs, *outputs;
  oc_unit unit;
  oc_dtype dtype;
  int64_t launches, compute_ns;
  double compute_efficiency, memory_efficiency, overhead_ns, stall_ns;
  double fused_compute_ns; /* for the operations of the ops that are fused into it */

  OC_LIST(oc_kernel) others;
  int64_t others_read, others_written; /* their part of `read` and `written` */

  int64_t time_ns, cost;
  double floor_ns;
  int64_t output_bytes, workspace_bytes, persistent_bytes, params;
  const char *rule, *family; /* NULL if there is none */
  const char *reason;        /* NULL unless it is inaccurate */
  uint32_t fused_into;       /* an input, or OC_NONE */
  bool gives_compute_ns, gives_time_ns, persistent, unknown_shapes, unruled;
} oc_work;

static inline int64_t oc_main_read(const oc_work *work) { return work->read - work->others_read; }

static inline int64_t oc_main_written(const oc_work *work) {
  return work->written - work->others_written;
}

#endif
