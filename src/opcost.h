/* opcost: what a tensor program costs on a device.
 *
 * A call that can fail returns a status and leaves its message on the engine. Outputs come first.
 * Getters lend: what they return is valid until its handle is freed, unless they say otherwise. An
 * engine and all that was made from it belong to one thread at a time; engines share nothing.
 *
 * Structs that the host fills are zero-initialised first: zero is each field's default. The library
 * copies what it keeps of them. The structs that it lends singly (totals, summary, info, node and
 * work) may gain fields at the end. docs/embedding.md is the guide.
 */
#ifndef OPCOST_H
#define OPCOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OPCOST_VERSION "1.0.0"
#define OPCOST_API __attribute__((visibility("default")))

typedef enum opcost_status {
  OPCOST_OK,
  OPCOST_ERROR_MEMORY,   /* an allocation failed */
  OPCOST_ERROR_FILE,     /* a file cannot be read */
  OPCOST_ERROR_INPUT,    /* a model or a file of measurements is not valid */
  OPCOST_ERROR_LIMIT,    /* input past a stated limit, or a count past 64 bits */
  OPCOST_ERROR_RULE,     /* a rule or device file failed */
  OPCOST_ERROR_ARGUMENT, /* the call itself is wrong */
} opcost_status;

typedef enum opcost_dialect {
  OPCOST_ONNX,
  OPCOST_TENSORFLOW,
  OPCOST_MLIR, /* MLIR ops of no other dialect here, such as func.return */
} opcost_dialect;

typedef struct opcost_engine opcost_engine;
typedef struct opcost_builder opcost_builder;
typedef struct opcost_model opcost_model;
typedef struct opcost_report opcost_report;

enum { OPCOST_UNKNOWN_RANK = -1, OPCOST_UNKNOWN_DIM = -1 };

typedef struct opcost_tensor {
  const char *name;
  const char *dtype; /* "float32" and so on; NULL for an absent optional operand */
  int rank;
  const int64_t *dims;
  const char *const *dim_names; /* of a model input: NULL, or for each dim a name or NULL */
  size_t value_count;           /* its elements, if known, in one of the two arrays */
  const int64_t *integers;
  const double *reals;
} opcost_tensor;

typedef enum opcost_attr_kind {
  OPCOST_INTEGER,
  OPCOST_REAL,
  OPCOST_BOOLEAN, /* in `integer` */
  OPCOST_TEXT,
  OPCOST_TENSOR,
  OPCOST_INTEGERS,
  OPCOST_REALS,
  OPCOST_TEXTS,
} opcost_attr_kind;

/* Only the field of its kind is read; a list has `count` items. */
typedef struct opcost_attr {
  const char *name;
  opcost_attr_kind kind;
  int64_t integer;
  double real;
  const char *text;
  const opcost_tensor *tensor;
  size_t count;
  const int64_t *integers;
  const double *reals;
  const char *const *texts;
} opcost_attr;

typedef struct opcost_op {
  const char *type;
  const char *domain; /* NULL for the dialect's own ops */
  opcost_dialect dialect;
  int opset; /* 0 for the default: 23 in ONNX's own domain */
  const char *name;
  const opcost_attr *attrs;
  size_t attr_count;
  const opcost_tensor *inputs;
  size_t input_count;
  const opcost_tensor *outputs;
  size_t output_count;
} opcost_op;

/* The OPCOST_VERSION of the library that is running. */
OPCOST_API const char *opcost_version(void);

/* ---- Engines ---- */

/* The caller frees *out with opcost_engine_free(). Its builders, models and reports may be freed
 * later, and until then every call on them that returns a status fails. */
OPCOST_API opcost_status opcost_engine_new(opcost_engine **out);
OPCOST_API void opcost_engine_free(opcost_engine *engine);

/* The message of the latest call that failed on the engine, its models or its reports. */
OPCOST_API const char *opcost_engine_error(const opcost_engine *engine);

/* A folder in which to look up rule sets and devices, before OPCOST_PATH and the shipped ones. */
OPCOST_API opcost_status opcost_engine_add_path(opcost_engine *engine, const char *folder);

/* `name` is a name or a path. With a `source` text, it only labels that text in messages. A call
 * that fails changes nothing. The default device is h100, and the default rules are the device's.
 */
OPCOST_API opcost_status opcost_engine_set_device(opcost_engine *engine, const char *name,
                                                  const char *source);
OPCOST_API opcost_status opcost_engine_add_rules(opcost_engine *engine, const char *name,
                                                 const char *source);
OPCOST_API opcost_status opcost_engine_clear_rules(opcost_engine *engine);

/* A rule's work, as in docs/rules.md. It arrives with the defaults filled in. */
typedef struct opcost_work {
  int64_t macs, ops, read_bytes, written_bytes;
  double compute_efficiency, memory_efficiency;
  int64_t time_ns;        /* given outright, unless negative */
  const char *family;     /* or NULL */
  const char *inaccurate; /* the reason, or NULL; with OPCOST_RULE_FAILED, the message */
} opcost_work;

typedef enum opcost_verdict {
  OPCOST_RULE_DONE,
  OPCOST_RULE_PASS, /* leave the op to the layer below */
  OPCOST_RULE_FAILED,
} opcost_verdict;

/* It must be a pure function of the op, which has no names: equal ops are asked about once.
 * A call on its own engine fails, and it must not free that engine or anything made from it. */
typedef opcost_verdict (*opcost_rule)(opcost_work *work, const opcost_op *op, void *data);

/* Adds a layer of one cost rule, for "Type", "domain:Type" or "*". */
OPCOST_API opcost_status opcost_engine_add_callback(opcost_engine *engine, const char *op,
                                                    opcost_rule rule, void *data);

/* Reads every rule and device file again. If one fails, the old ones stay. */
OPCOST_API opcost_status opcost_engine_reload(opcost_engine *engine);

OPCOST_API opcost_status opcost_engine_set_param(opcost_engine *engine, const char *name,
                                                 double value);
/* Goes back to the device's or the rule's value. */
OPCOST_API opcost_status opcost_engine_unset_param(opcost_engine *engine, const char *name);

typedef struct opcost_param {
  const char *name;
  const char *description; /* or NULL */
  const char *rule;        /* the file and line that declare it */
  double value, default_value;
  double min, max; /* infinite where there is no bound */
} opcost_param;

/* The parameters of the rules in use, by name. *out is lent until the next such call. */
OPCOST_API opcost_status opcost_engine_params(const opcost_param **out, size_t *count,
                                              opcost_engine *engine);

typedef enum opcost_overlap {
  OPCOST_OVERLAP_DEFAULT, /* as the rule set or the device says */
  OPCOST_OVERLAP_ON,
  OPCOST_OVERLAP_OFF,
} opcost_overlap;
OPCOST_API opcost_status opcost_engine_set_overlap(opcost_engine *engine, opcost_overlap overlap);

/* The Lua instructions that one rule may run, and the memory that rules may take in one call.
 * 0 is no limit. */
OPCOST_API opcost_status opcost_engine_set_limits(opcost_engine *engine, int64_t instructions,
                                                  int64_t memory_bytes);

/* ---- Models ---- */

typedef struct opcost_read_options {
  const char *name;      /* for messages and the report; by default the path */
  const char *signature; /* of a SavedModel */
  const char *const *tags;
  size_t tag_count;
} opcost_read_options;

/* The format is recognised from the content. `options` may be NULL. The caller frees *out with
 * opcost_model_free(); `bytes` is not needed after the call. */
OPCOST_API opcost_status opcost_model_open(opcost_model **out, opcost_engine *engine,
                                           const char *path, const opcost_read_options *options);
OPCOST_API opcost_status opcost_model_read(opcost_model **out, opcost_engine *engine,
                                           const void *bytes, size_t size,
                                           const opcost_read_options *options);
OPCOST_API void opcost_model_free(opcost_model *model);

/* A model, node by node. Tensors are joined by name, and a node's inputs are added before it. Of
 * those inputs only the names are read, and NULL is an absent one; an output with a dtype is taken
 * as declared. After a failure, every later call on the builder fails too. */
OPCOST_API opcost_status opcost_builder_new(opcost_builder **out, opcost_engine *engine,
                                            const char *name);
OPCOST_API opcost_status opcost_builder_add_input(opcost_builder *builder,
                                                  const opcost_tensor *input);
OPCOST_API opcost_status opcost_builder_add_weight(opcost_builder *builder,
                                                   const opcost_tensor *weight);
OPCOST_API opcost_status opcost_builder_add_node(opcost_builder *builder, const opcost_op *op);
/* With no output added, every node counts. */
OPCOST_API opcost_status opcost_builder_add_output(opcost_builder *builder, const char *name);
/* The caller frees *out with opcost_model_free(), and the builder whether or not it finished. */
OPCOST_API opcost_status opcost_builder_finish(opcost_model **out, opcost_builder *builder);
OPCOST_API void opcost_builder_free(opcost_builder *builder);

/* A model as it is declared, whatever has been bound. */
typedef struct opcost_info {
  const char *format;
  bool records;            /* its nodes are unconnected ops */
  const char *const *dims; /* the names of the symbolic ones */
  size_t dim_count;
  const opcost_tensor *inputs;
  size_t input_count;
} opcost_info;
OPCOST_API opcost_status opcost_model_info(const opcost_info **out, opcost_model *model);

/* OPCOST_UNKNOWN_DIM unbinds the dim. */
OPCOST_API opcost_status opcost_model_bind_dim(opcost_model *model, const char *name, int64_t size);
/* Each takes the input's name from the tensor; the first its rank and dims, the second its value.
 */
OPCOST_API opcost_status opcost_model_set_input(opcost_model *model, const opcost_tensor *input);
OPCOST_API opcost_status opcost_model_set_value(opcost_model *model, const opcost_tensor *input);
/* Estimate only what the fetched tensors or nodes need. */
OPCOST_API opcost_status opcost_model_fetch(opcost_model *model, const char *name);

/* Measured costs beat rules: one node's time, or a file of them. */
OPCOST_API opcost_status opcost_model_measure(opcost_model *model, const char *node,
                                              int64_t time_ns);
OPCOST_API opcost_status opcost_model_measure_file(opcost_model *model, const char *path);

/* ---- Reports: docs/report.md gives the meaning of each field ---- */

typedef struct opcost_totals {
  int64_t time_ns, compute_ns, memory_ns, intermediate_ns, cost;
  int64_t macs, ops, read_bytes, written_bytes;
  int64_t params, param_bytes, persistent_bytes, peak_bytes, peak_activation_bytes;
  int64_t nodes, inaccurate_nodes, measured_nodes, inaccurate_ns;
  bool inaccurate;
} opcost_totals;

/* A text that does not apply is NULL. */
typedef struct opcost_node {
  const char *name, *op, *domain, *function, *rule, *family, *reason, *fused_into, *bound;
  int64_t time_ns, compute_ns, memory_ns, intermediate_ns, cost;
  int64_t macs, ops, read_bytes, written_bytes;
  int64_t output_bytes, persistent_bytes, live_bytes, runs, start_ns;
  bool inaccurate, unknown_shapes, measured;
  const opcost_tensor *inputs, *outputs;
  size_t input_count, output_count;
} opcost_node;

/* An input's dim that counted as 1. */
typedef struct opcost_unbound_dim {
  const char *input;
  const char *name; /* or NULL */
  int axis;         /* OPCOST_UNKNOWN_RANK if the rank itself is unknown */
} opcost_unbound_dim;

/* An op type with no cost rule. */
typedef struct opcost_unruled_op {
  const char *op; /* "Type" or "domain:Type" */
  int64_t nodes;
} opcost_unruled_op;

/* What was estimated, how, and what was missing. */
typedef struct opcost_summary {
  const char *model, *device;
  const char *const *rules;
  size_t rule_count;
  bool overlap, unitless;
  const opcost_unbound_dim *unbound_dims;
  size_t unbound_dim_count;
  const opcost_unruled_op *unruled_ops;
  size_t unruled_op_count;
  const char *const *unmatched_measurements;
  size_t unmatched_measurement_count;
} opcost_summary;

/* The caller frees *out with opcost_report_free(). The model keeps its shapes and works, so after a
 * change of device or parameter only the rules that read it run again. */
OPCOST_API opcost_status opcost_estimate(opcost_report **out, opcost_model *model);
OPCOST_API void opcost_report_free(opcost_report *report);

/* One op, with its shapes as given. *out is lent until the next such call, and has no tensors. */
OPCOST_API opcost_status opcost_estimate_op(const opcost_node **out, opcost_engine *engine,
                                            const opcost_op *op);

OPCOST_API const opcost_totals *opcost_report_totals(const opcost_report *report);
OPCOST_API opcost_status opcost_report_summary(const opcost_summary **out, opcost_report *report);

/* Each lends until the next call of any of the three on the report. `index` is below the totals'
 * `nodes`. */
OPCOST_API opcost_status opcost_report_node(const opcost_node **out, opcost_report *report,
                                            size_t index);
OPCOST_API opcost_status opcost_report_outputs(const opcost_tensor **out, size_t *count,
                                               opcost_report *report);
/* The indices of the nodes on the dearest chain of dependent ones, first to last. */
OPCOST_API opcost_status opcost_report_critical_path(const size_t **out, size_t *count,
                                                     opcost_report *report);

#ifdef __cplusplus
}
#endif
#endif
