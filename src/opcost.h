/* opcost: what a tensor program costs on a device.
 *
 * A call that can fail returns a status and leaves its message on the engine. Outputs come first.
 * An engine and all that was made from it belong to one thread at a time; engines share nothing.
 *
 * What a call returns through a `const` pointer is lent. It is valid until the same function is
 * called on the same handle again, or until that handle is freed. A few calls promise longer, and
 * all the *_json calls on one engine, its models and its reports count as the same function.
 *
 * Structs that the host fills are zero-initialised first: zero is each field's default. The library
 * copies what it keeps of them. Those that start with `size`, which the host sets to their sizeof,
 * may gain fields at the end. So may the structs that are lent singly or in arrays of pointers.
 *
 * The guide is embedding.md, among the installed docs.
 */
#ifndef OPCOST_H
#define OPCOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OPCOST_VERSION "1.1.0"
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
  OPCOST_MLIR,      /* MLIR ops of no other dialect here, such as func.return */
  OPCOST_ATEN,      /* PyTorch's ops, as torch.export records them */
  OPCOST_STABLEHLO, /* in the domains "stablehlo", "chlo" and "sdy" */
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
  OPCOST_NAMED_INTEGERS, /* `integers` by the names in `texts`; a run of one name is a list */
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

/* NULL past the last dialect, so a loop from 0 lists them all. */
OPCOST_API const char *opcost_dialect_name(opcost_dialect dialect);
/* The opset of an op that names none, or 0 if the dialect has no opsets. `domain` may be NULL. */
OPCOST_API int opcost_default_opset(opcost_dialect dialect, const char *domain);

/* ---- Engines ---- */

/* The caller frees *out with opcost_engine_free(). Its builders, models and reports may be freed
 * later, and until then every call on them that returns a status fails. */
OPCOST_API opcost_status opcost_engine_new(opcost_engine **out);
OPCOST_API void opcost_engine_free(opcost_engine *engine);

/* The message of the latest call that failed on the engine, its models or its reports. */
OPCOST_API const char *opcost_engine_error(const opcost_engine *engine);

/* Whether a call on the engine is in progress, as it is while one of its rules runs. */
OPCOST_API bool opcost_engine_is_busy(const opcost_engine *engine);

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

/* ---- Cost rules in C ---- */

/* A rule's work, as in rules.md. It arrives with the defaults filled in. */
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

/* What an op does with one of its operands. */
typedef struct opcost_operand_work {
  int64_t bytes;      /* that its main kernel reads or writes */
  int64_t packed;     /* the values that an input holds, if not one in each element; or 0 */
  int64_t alias;      /* the index of the input that an output is a view of, unless negative */
  const char *layout; /* of an output, or NULL */
} opcost_operand_work;

/* A kernel that an op starts beside its main one. The figures are those of one launch. */
typedef struct opcost_other_kernel {
  size_t size;
  const char *name;
  int64_t count; /* of launches; 0 is 1 */
  int64_t read_bytes, written_bytes;
  double compute_ns, stall_ns, overhead_ns;
  bool before; /* it runs before the main kernel */
} opcost_other_kernel;

/* Every field of work in rules.md but `geometry`, with the defaults filled in. */
typedef struct opcost_full_work {
  int64_t macs, ops, recomputed_macs;
  int64_t read_bytes, written_bytes;  /* of the main kernel; a change beats one to the operands */
  opcost_operand_work *const *inputs; /* to be changed in place */
  opcost_operand_work *const *outputs;
  const char *unit; /* "vector", "matrix" or NULL */
  const char *dtype;
  double compute_efficiency, memory_efficiency;
  const char *kernel; /* the main one's name, or NULL */
  int64_t launches;
  const opcost_other_kernel *const *kernels; /* may be pointed at a list of the host's */
  size_t kernel_count;
  double overhead_ns, stall_ns, floor_ns, link_ns;
  int64_t compute_ns, time_ns, cost; /* each is given outright, unless negative */
  int64_t fused_into;                /* the index of an input, unless negative */
  int64_t persistent_bytes, params, output_bytes, workspace_bytes, stored_bytes, capacity_bytes;
  const char *family, *uncalibrated; /* or NULL */
  const char *inaccurate;            /* the reason, or NULL; with OPCOST_RULE_FAILED, the message */
  bool persistent, unknown_shapes;
} opcost_full_work;

/* As an opcost_rule, but the work arrives as the layers below give it. A text or a kernel that it
 * puts there is copied once it has returned, so it cannot be a local variable. */
typedef opcost_verdict (*opcost_adjuster)(opcost_full_work *work, const opcost_op *op, void *data);
OPCOST_API opcost_status opcost_engine_add_adjuster(opcost_engine *engine, const char *op,
                                                    opcost_adjuster rule, void *data);

/* Each removes the latest layer that was added with these arguments, and leaves the others. */
OPCOST_API opcost_status opcost_engine_remove_callback(opcost_engine *engine, const char *op,
                                                       opcost_rule rule, void *data);
OPCOST_API opcost_status opcost_engine_remove_adjuster(opcost_engine *engine, const char *op,
                                                       opcost_adjuster rule, void *data);

/* ---- An engine's settings, and what it has loaded ---- */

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

/* The parameters of the rules in use, by name. */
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
OPCOST_API opcost_status opcost_engine_limits(int64_t *instructions, int64_t *memory_bytes,
                                              opcost_engine *engine);

/* The device's table with its `name`, as a JSON object. An infinite figure is null. */
OPCOST_API opcost_status opcost_engine_device_json(const char **out, opcost_engine *engine);
/* The names of the devices on the search path, sorted. Their files are not read. */
OPCOST_API opcost_status opcost_engine_devices(const char *const **out, size_t *count,
                                               opcost_engine *engine);

/* An op that a layer has a cost rule for. */
typedef struct opcost_layer_op {
  const char *op;   /* "Type" or "domain:Type" */
  const char *rule; /* file and line */
} opcost_layer_op;

/* One rule set in the stack. */
typedef struct opcost_layer {
  const char *name;
  const char *description, *path; /* or NULL */
  bool hidden;                    /* a set above it stands alone, so only its shape rules apply */
  bool shipped;                   /* it comes with opcost, and its ops are not listed */
  const opcost_layer_op *ops;
  size_t op_count;
} opcost_layer;

/* Bottom first. */
OPCOST_API opcost_status opcost_engine_layers(const opcost_layer *const **out, size_t *count,
                                              opcost_engine *engine);

/* The paths of the rule and device files that have been read so far. */
OPCOST_API opcost_status opcost_engine_files(const char *const **out, size_t *count,
                                             opcost_engine *engine);
/* The folders in which names are looked up, in order. */
OPCOST_API opcost_status opcost_engine_search_path(const char *const **out, size_t *count,
                                                   opcost_engine *engine);

/* The file and line of each of an op's rules, or NULL where it has none. */
typedef struct opcost_op_rules {
  const char *shape, *cost;
} opcost_op_rules;

/* Reads only the op's type, domain, dialect and opset. */
OPCOST_API opcost_status opcost_engine_rule_for(const opcost_op_rules **out, opcost_engine *engine,
                                                const opcost_op *op);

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

/* The engine that the model was made from, or NULL once that has been freed. */
OPCOST_API opcost_engine *opcost_model_engine(const opcost_model *model);

/* ---- Building and editing models: editing.md is the guide ---- */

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
/* The scope and the device of the nodes that are added from now on. With a NULL scope, each node
 * has the one that its name shows; with a NULL device, it has none. */
OPCOST_API opcost_status opcost_builder_place(opcost_builder *builder, const char *scope,
                                              const char *device);
/* With no output added, every node counts. */
OPCOST_API opcost_status opcost_builder_add_output(opcost_builder *builder, const char *name);

/* A body or a function, and where the latest node of the graph has it. */
typedef struct opcost_subgraph {
  size_t size;
  const char *name;      /* a body's is by default that of its attribute */
  const char *attribute; /* such as "body", "then_branch" or "region1" */
  bool listed;           /* the attribute is a list of graphs, and this one is added to it */
} opcost_subgraph;

/* Inputs, weights, nodes and outputs go into a body or a function from its beginning to its end. A
 * body belongs to the node that was added last, and may read the tensors around that node. */
OPCOST_API opcost_status opcost_builder_begin_body(opcost_builder *builder,
                                                   const opcost_subgraph *body);
OPCOST_API opcost_status opcost_builder_begin_function(opcost_builder *builder, const char *name);
OPCOST_API opcost_status opcost_builder_end(opcost_builder *builder);
/* Puts a function into an attribute of the latest node. With no attribute, the node calls it. */
OPCOST_API opcost_status opcost_builder_use_function(opcost_builder *builder,
                                                     const opcost_subgraph *use);

/* The caller frees *out with opcost_model_free(), and the builder whether or not it finished. */
OPCOST_API opcost_status opcost_builder_finish(opcost_model **out, opcost_builder *builder);
OPCOST_API void opcost_builder_free(opcost_builder *builder);

/* A model with the same graph, bindings, fetches, rewrites and measurements. A change to one leaves
 * the other as it is. The caller frees *out with opcost_model_free(). */
OPCOST_API opcost_status opcost_model_copy(opcost_model **out, opcost_model *model);

/* A node for an edit. Its op is as for a builder. */
typedef struct opcost_new_node {
  size_t size;
  const opcost_op *op;
  const char *scope, *device; /* or NULL */
  bool takes_over; /* if inserted: later readers of its first input read its first output instead */
} opcost_new_node;

/* Edits of the main graph, whose nodes are found by name. One that fails changes nothing, and
 * earlier reports stay as they are.
 *
 * A replacement keeps the old node's readers, output by output. It also keeps its name, outputs,
 * scope and device, unless it gives its own. */
OPCOST_API opcost_status opcost_model_replace_node(opcost_model *model, const char *name,
                                                   const opcost_new_node *node);
/* With `after` NULL, the node comes last. An op with no outputs gets one, called like the node. */
OPCOST_API opcost_status opcost_model_insert_node(opcost_model *model, const char *after,
                                                  const opcost_new_node *node);
/* What read an output of the node then reads its input at the same position. A weight can be
 * removed once nothing reads it. */
OPCOST_API opcost_status opcost_model_remove_node(opcost_model *model, const char *name);
OPCOST_API opcost_status opcost_model_add_weight(opcost_model *model, const opcost_tensor *weight);

/* ---- A model's inputs, sizes, rewrites and measurements ---- */

/* A model as it is declared, whatever has been bound. */
typedef struct opcost_info {
  const char *format;
  bool records;            /* its nodes are unconnected ops */
  const char *const *dims; /* the names of the symbolic ones */
  size_t dim_count;
  const opcost_tensor *inputs;
  size_t input_count;
  bool own_devices; /* it is op records, and each gives a device with rates of its own */
  const char *const *data_files; /* of ONNX's external data, relative to the model's folder */
  size_t data_file_count;
} opcost_info;
/* *out is lent until the model is freed. */
OPCOST_API opcost_status opcost_model_info(const opcost_info **out, opcost_model *model);
/* The same as a JSON object. A symbolic dim of an input is its name. */
OPCOST_API opcost_status opcost_model_info_json(const char **out, opcost_model *model);

/* The bytes that the model holds, with its latest shapes and works: for a garbage collector. */
OPCOST_API size_t opcost_model_memory(const opcost_model *model);

/* OPCOST_UNKNOWN_DIM unbinds the dim. */
OPCOST_API opcost_status opcost_model_bind_dim(opcost_model *model, const char *name, int64_t size);
/* The dim follows others from then on, by a formula such as "past + 1". */
OPCOST_API opcost_status opcost_model_bind_dim_formula(opcost_model *model, const char *name,
                                                       const char *formula);
/* Gives the tensor of that name the rank and dims. The name is an input's, a pattern of inputs'
 * names such as "past_*", or that of any other tensor, whose op then still counts. */
OPCOST_API opcost_status opcost_model_set_input(opcost_model *model, const opcost_tensor *input);
/* The same for the value, and with no patterns. */
OPCOST_API opcost_status opcost_model_set_value(opcost_model *model, const opcost_tensor *input);
/* Estimate only what the fetched tensors or nodes need. */
OPCOST_API opcost_status opcost_model_fetch(opcost_model *model, const char *name);
/* Goes back to the model's own outputs. */
OPCOST_API opcost_status opcost_model_clear_fetches(opcost_model *model);
/* The caller gives up these inputs, so each is freed after its last use and not at the end of the
 * run. `name` may have a shell's wildcards, as in "past*". */
OPCOST_API opcost_status opcost_model_donate(opcost_model *model, const char *name);

/* A Lua function that changes the graph before it is costed, as in rewrites.md. `name` and `source`
 * are as for a rule set. The file is read and its parameters are checked now, and it runs with the
 * next estimate and again when a binding changes. */
OPCOST_API opcost_status opcost_model_add_rewrite(opcost_model *model, const char *name,
                                                  const char *source, const opcost_attr *params,
                                                  size_t param_count);
OPCOST_API opcost_status opcost_model_clear_rewrites(opcost_model *model);

/* The model after its rewrites, as the graph table of graphs.md. It is lent as other JSON is. */
OPCOST_API opcost_status opcost_model_graph_json(const char **out, opcost_model *model);

/* Measured costs replace the rules' estimates: one node's time, or a file of them. */
OPCOST_API opcost_status opcost_model_measure(opcost_model *model, const char *node,
                                              int64_t time_ns);
OPCOST_API opcost_status opcost_model_measure_file(opcost_model *model, const char *path);
/* The bytes of such a file. `name` is for messages, and may be NULL. */
OPCOST_API opcost_status opcost_model_read_measurements(opcost_model *model, const void *bytes,
                                                        size_t size, const char *name);
OPCOST_API opcost_status opcost_model_clear_measurements(opcost_model *model);

/* ---- Reports: report.md gives the meaning of each field ---- */

typedef struct opcost_totals {
  int64_t time_ns, compute_ns, memory_ns, intermediate_ns, cost;
  int64_t macs, ops; /* `ops` is the FLOPs: two for each MAC, and one for each other operation */
  int64_t read_bytes, written_bytes;
  int64_t params, param_bytes, persistent_bytes, peak_bytes, peak_activation_bytes;
  int64_t nodes, inaccurate_nodes, measured_nodes, inaccurate_ns;
  bool inaccurate;
  /* Of a training step: the parts of `time_ns`, and what it holds beside the weights. */
  int64_t forward_ns, backward_ns, update_ns;
  int64_t saved_bytes, gradient_bytes, optimizer_bytes;
  double mfu;            /* the model FLOPs utilisation, from 0 to 1 */
  int64_t devices;       /* that the model is spread over */
  int64_t overlapped_ns; /* by which `time_ns` is less than the sum of the nodes' times */
  int64_t time_low_ns, time_high_ns; /* meant to hold the real time nine times in ten */
  int64_t uncalibrated_ns;           /* the part of the time that no measurement supports */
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
  const char *scope;  /* its module path, as in "encoder.layer.0" */
  const char *device; /* where the model places it */
  /* The weights that it holds or is the first to read. They do not multiply by `runs`. */
  int64_t params, param_bytes;
  const char *phase;  /* as a rewrite set it, such as "backward" */
  const char *origin; /* the name of the node that a rewrite derived it from */
  const char *stream; /* the queue that a rewrite put it in, which runs beside the others */
} opcost_node;

/* An input's dim that counted as 1. */
typedef struct opcost_unbound_dim {
  const char *input;
  const char *name; /* or NULL */
  int axis;         /* OPCOST_UNKNOWN_RANK if the rank itself is unknown */
} opcost_unbound_dim;

/* A node at which an unknown size starts, most often because data decides it. */
typedef struct opcost_unknown_size {
  const char *node, *op;
  /* The output to give to opcost_model_set_input(). With `trips`, the tensor whose value would
   * settle the count, for opcost_model_set_value(); or NULL if there is none. */
  const char *tensor;
  bool trips; /* the size is a loop's trip count, and there is no shape */
  int rank;
  const int64_t *dims;
  const int64_t *assumed_dims; /* as they were counted; NULL if each unknown one counted as 1 */
} opcost_unknown_size;

/* An op type with no cost rule. */
typedef struct opcost_unruled_op {
  const char *op; /* "Type" or "domain:Type" */
  int64_t nodes;
} opcost_unruled_op;

/* A part of the time that no measurement supports. ranges.md lists the causes. */
typedef struct opcost_uncalibrated {
  const char *cause;  /* one word, such as "family" */
  const char *reason; /* for the user */
  int64_t time_ns, nodes;
} opcost_uncalibrated;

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
  bool not_calibrated;         /* the device's rules have parameters, which were not fitted to it */
  const char *const *rewrites; /* their names, in the order in which they ran */
  size_t rewrite_count;
  const char *const *rewrite_notes; /* sentences for the user */
  size_t rewrite_note_count;
  const char *const *notes; /* sentences on what was assumed of the model, such as its sizes */
  size_t note_count;
  const char *const *mismatched_measurements; /* not used: they were profiled at other shapes */
  size_t mismatched_measurement_count;
  int64_t unentered_nodes; /* calls, loops and branches, if the rules do not enter them */
  const opcost_unknown_size *unknown_sizes;
  size_t unknown_size_count;
  const opcost_uncalibrated *const *uncalibrated; /* the largest part first */
  size_t uncalibrated_count;
} opcost_summary;

/* The caller frees *out with opcost_report_free(). The model keeps its shapes and works, so after a
 * change of device or parameter only the rules that read it run again. */
OPCOST_API opcost_status opcost_estimate(opcost_report **out, opcost_model *model);
OPCOST_API void opcost_report_free(opcost_report *report);

/* The engine that the report was made from, or NULL once that has been freed. */
OPCOST_API opcost_engine *opcost_report_engine(const opcost_report *report);

/* The bytes that making the report took: for a garbage collector. */
OPCOST_API size_t opcost_report_memory(const opcost_report *report);

/* These two lend until the report is freed. */
OPCOST_API const opcost_totals *opcost_report_totals(const opcost_report *report);
OPCOST_API opcost_status opcost_report_summary(const opcost_summary **out, opcost_report *report);

/* Here and below, a node's `index` is below the totals' `nodes`. */
OPCOST_API opcost_status opcost_report_node(const opcost_node **out, opcost_report *report,
                                            size_t index);
OPCOST_API opcost_status opcost_report_outputs(const opcost_tensor **out, size_t *count,
                                               opcost_report *report);
/* The indices of the nodes on the most expensive chain of dependent ones, first to last. */
OPCOST_API opcost_status opcost_report_critical_path(const size_t **out, size_t *count,
                                                     opcost_report *report);

typedef struct opcost_live_tensor {
  const char *name;
  int64_t bytes;
} opcost_live_tensor;

/* The tensors that are in memory when its use peaks. */
OPCOST_API opcost_status opcost_report_live_at_peak(const opcost_live_tensor *const **out,
                                                    size_t *count, opcost_report *report);

/* ---- Single ops, with no model around them ---- */

/* One op, with its shapes as given. *out has no tensors. An op asked before is a cache hit. */
OPCOST_API opcost_status opcost_estimate_op(const opcost_node **out, opcost_engine *engine,
                                            const opcost_op *op);

typedef struct opcost_op_options {
  size_t size;
  /* The outputs are inferred, and the node has its tensors. An output with a dtype is declared, as
   * for a builder; with none listed, the op has as many as its rule gives. */
  bool infer;
  bool in_graph;    /* it is inferred, and costed as the only node of a graph, not as a record */
  uint64_t weights; /* bit i is set if input i is a weight */
} opcost_op_options;

/* A node for each op. `options` may be NULL. If one op fails, the call does, and names it. */
OPCOST_API opcost_status opcost_estimate_ops(const opcost_node *const **out, opcost_engine *engine,
                                             const opcost_op *ops, size_t count,
                                             const opcost_op_options *options);

/* ---- Fields by name, for hosts that turn structs into tables ---- */

typedef enum opcost_field_kind {
  OPCOST_FIELD_INTEGER, /* int64_t */
  OPCOST_FIELD_REAL,    /* double; infinite where it does not apply */
  OPCOST_FIELD_FLAG,    /* bool */
  OPCOST_FIELD_TEXT,    /* const char *; NULL where it does not apply */
} opcost_field_kind;

typedef struct opcost_field {
  const char *name;
  size_t offset; /* in its struct */
  opcost_field_kind kind;
  bool unitless; /* it applies only in a unitless report */
} opcost_field;

typedef enum opcost_struct {
  OPCOST_STRUCT_TOTALS,
  OPCOST_STRUCT_NODE,
  OPCOST_STRUCT_GROUP,
  OPCOST_STRUCT_EXPLANATION,
  OPCOST_STRUCT_KERNEL,
} opcost_struct;

/* The struct's numbers, flags and texts, in a static list that ends in a NULL name. NULL for a
 * struct that this library does not have. A host that reads fields by these offsets need not
 * declare the struct, and gets the fields that a later version adds. */
OPCOST_API const opcost_field *opcost_fields(opcost_struct which);

/* ---- Many nodes at once ---- */

/* One field of consecutive nodes. */
typedef struct opcost_column {
  const opcost_field *field;
  const void *values; /* an array of the field's C type */
  size_t count;
} opcost_column;

/* The column starts at node `first`, and ends after `count` nodes or with the last node. */
OPCOST_API opcost_status opcost_report_column(const opcost_column **out, opcost_report *report,
                                              const char *field, size_t first, size_t count);

typedef struct opcost_grouping {
  size_t size;
  const char *field;       /* a text field of nodes, such as "op" */
  const char *const *keys; /* or else a key for each node of the report; NULL counts as "" */
  const size_t *nodes;     /* the indices of the nodes to add up; NULL for all */
  size_t node_count;
} opcost_grouping;

typedef struct opcost_bound_time {
  const char *bound; /* as a node's */
  int64_t time_ns;
} opcost_bound_time;

/* Sums over every run of the nodes that share a key. One inaccurate node marks its group. */
typedef struct opcost_group {
  const char *name; /* the key */
  int64_t nodes;
  int64_t time_ns, compute_ns, memory_ns, intermediate_ns, cost;
  int64_t macs, ops, read_bytes, written_bytes, output_bytes;
  bool inaccurate;
  const opcost_bound_time *bounds; /* `time_ns` by what bounds it, without the parts that are 0 */
  size_t bound_count;
  int64_t params, param_bytes; /* each weight once, however often its node runs */
} opcost_group;

/* In order of first appearance. */
OPCOST_API opcost_status opcost_report_groups(const opcost_group *const **out, size_t *count,
                                              opcost_report *report,
                                              const opcost_grouping *grouping);

typedef struct opcost_module {
  const char *scope;      /* as a node's; "" for the outermost module */
  const char *class_name; /* such as "Linear" */
} opcost_module;

/* The modules whose classes the model's file names, as PyTorch's exports do. */
OPCOST_API opcost_status opcost_report_modules(const opcost_module *const **out, size_t *count,
                                               opcost_report *report);

/* ---- Why a node costs what it does ---- */

/* A kernel that a node starts. Its figures cover all `count` launches. */
typedef struct opcost_kernel {
  const char *name; /* the op's type, if the rule gave none */
  int64_t count;
  int64_t read_bytes, written_bytes;
  int64_t time_ns, compute_ns, memory_ns, intermediate_ns;
  const char *bound; /* as a node's */
  bool main;         /* it does the node's operations, and the explanation's figures are its own */
} opcost_kernel;

/* The figures with which a node was timed. Rates are per nanosecond. */
typedef struct opcost_explanation {
  const char *dtype;
  const char *unit;   /* "vector" or "matrix", if the rule chose one */
  double mac_gigaops; /* the peak for multiply-accumulates */
  double gigaops;     /* the peak for the other operations */
  double compute_efficiency;
  double fused_compute_ns; /* for the operations of the ops that are fused into it */
  double gb_per_sec, memory_efficiency;
  double main_bytes; /* the traffic that reaches main memory */
  double missed;     /* the share of the reads that do */
  double intermediate_read_gb_per_sec, intermediate_write_gb_per_sec;
  int64_t launches;
  double launch_ns; /* of each, with what a cache miss or an op record adds */
  double overhead_ns, stall_ns, floor_ns;
  bool overlap;
  double overlap_exponent;
  bool gives_compute_ns, gives_time_ns; /* the rule gave that figure outright */
  const opcost_kernel *const *kernels;  /* in the order in which they run */
  size_t kernel_count;
  double link_ns;                    /* on the links between devices */
  int64_t time_low_ns, time_high_ns; /* the range of one run of the node */
  const char *uncalibrated;          /* why no measurement supports its time, or NULL */
} opcost_explanation;

OPCOST_API opcost_status opcost_report_explain(const opcost_explanation **out,
                                               opcost_report *report, size_t index);

/* ---- Reports as text and bytes ---- */

/* The whole report, with the fields that `opcost estimate --format json` gives by default. */
OPCOST_API opcost_status opcost_report_json(const char **out, opcost_report *report);
/* The same without `nodes`, and one of those nodes: a large report can be written in pieces. */
OPCOST_API opcost_status opcost_report_summary_json(const char **out, opcost_report *report);
OPCOST_API opcost_status opcost_report_node_json(const char **out, opcost_report *report,
                                                 size_t index);
/* One node as an op record, with its attributes and its known values. */
OPCOST_API opcost_status opcost_report_record_json(const char **out, opcost_report *report,
                                                   size_t index);
/* A node's explanation as `timing` and `kernels`, with `layers`: the `rule` and `work` of each rule
 * that took part, bottom first. Those rules are run again, so this fails once the rules, the device
 * or a parameter has changed. */
OPCOST_API opcost_status opcost_report_explain_json(const char **out, opcost_report *report,
                                                    size_t index);

/* A binary OpPerformanceList of the nodes from `first`: `count` of them, or up to the last. Such
 * lists can be joined end to end. This fails once the rules have changed. */
OPCOST_API opcost_status opcost_report_oplist(const void **out, size_t *size, opcost_report *report,
                                              size_t first, size_t count);

#ifdef __cplusplus
}
#endif
#endif
