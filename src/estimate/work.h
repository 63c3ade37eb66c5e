/* What a cost rule says of an op, with every default filled in. */
#ifndef OC_WORK_H
#define OC_WORK_H

#include "base/arena.h"
#include "graph/dtype.h"

enum { OC_FLOPS_PER_MAC = 2 };

typedef enum oc_unit { OC_VECTOR, OC_MATRIX, OC_UNIT_BY_KIND } oc_unit;

typedef struct oc_operand {
  int64_t bytes;      /* its size */
  int64_t moved;      /* read or written */
  int64_t allocated;  /* for an output */
  int64_t packed;     /* the values that an input holds, if not one in each element; or 0 */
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

/* A tensor that a fused kernel reads or writes, as an operand of one of the fused ops. */
typedef struct oc_crossing {
  uint32_t member;  /* that op's position among them */
  uint32_t operand; /* its output if `written`, else its input */
  bool written;
  int64_t moved;
} oc_crossing;

typedef struct oc_border {
  OC_LIST(oc_crossing) crossings;
  int64_t read, written;
} oc_border;

/* The fields that a rule gave, where their defaults cannot be told from their values. */
typedef struct oc_given {
  bool compute_ns, time_ns, cost, launches, dtype;
  bool read, written;             /* in any form */
  bool read_total, written_total; /* as one number */
} oc_given;

/* reuse.c compares every field that buffers, cache hits, lifetimes or parameters depend on. */
typedef struct oc_work {
  int64_t macs, ops;
  int64_t recomputed_macs; /* the part of `macs` that repeats the work of another op */
  int64_t read, written;   /* by all its kernels */

  /* Its main kernel, which does the operations and moves the operands. */
  const char *kernel; /* its name, or NULL */
  oc_operand *inputs, *outputs;
  oc_unit unit;
  oc_dtype dtype;
  int64_t launches, compute_ns;
  double compute_efficiency, memory_efficiency, overhead_ns, stall_ns;

  /* Where a fusion rule has made that kernel do other ops too. */
  oc_border border;        /* its traffic, in place of that of `inputs` and `outputs` */
  bool adds_fused_compute; /* the other ops' operations take time on top of its own */

  OC_LIST(oc_kernel) others;
  int64_t others_read, others_written; /* their part of `read` and `written` */

  int64_t time_ns, cost;
  double floor_ns;
  double link_ns; /* on the links between devices, while its kernels run */
  int64_t output_bytes, workspace_bytes, persistent_bytes, params;
  /* What it adds to the container that its first output is a view of, and the most that the
   * container then holds, which is INT64_MAX if unknown. */
  int64_t stored_bytes, capacity_bytes;
  const char *rule, *family; /* NULL if there is none */
  const char *computes;      /* the canonical name of its function, or NULL */
  const char *reason;        /* NULL unless it is inaccurate */
  const char *uncalibrated;  /* what its rule had to assume for its time, or NULL */
  uint32_t fused_into;       /* an input, or OC_NONE */
  oc_given gives;
  bool persistent, unknown_shapes, unruled;
} oc_work;

static inline int64_t oc_main_read(const oc_work *work) { return work->read - work->others_read; }

static inline int64_t oc_main_written(const oc_work *work) {
  return work->written - work->others_written;
}

#endif
