/* Asking the rules. Every function here is for use within a visit. */
#ifndef OC_RULES_H
#define OC_RULES_H

#include "estimate/estimate.h"
#include "script/script.h"

/* What a result depends on besides its op. Parameters share a bit where there are more than bits.
 */
enum { OC_PARAM_WORDS = 8 };
typedef struct oc_reads {
  uint64_t params[OC_PARAM_WORDS];
  bool device, node, function;
  bool unknown; /* it measured an unknown dim */
} oc_reads;

void oc_note_param(oc_reads *reads, size_t index);
void oc_add_reads(oc_reads *into, const oc_reads *more);
/* Whether they have the device or a parameter in common. */
bool oc_reads_meet(const oc_reads *a, const oc_reads *b);

/* ---- Settings ---- */

typedef struct oc_settings {
  int64_t revision;
  int64_t rules_revision; /* at which the stack of rule sets was last replaced */
  oc_policy policy;
  oc_device device;
  oc_reads device_reads; /* what those figures were worked out from */
  char measured_env[128];
} oc_settings;

/* Loads what is not loaded yet, and brings `settings` up to date. */
void oc_prepare(oc_script *script, oc_settings *settings);
/* The device and parameters that have changed since a revision. */
oc_reads oc_changes_since(oc_script *script, int64_t revision);
void oc_record_device(oc_device *out, oc_script *script, const oc_attr *table);

/* ---- Rules ---- */

typedef struct oc_op_rules {
  int index; /* the evaluator's; 0 until resolved */
  int longest_fusion;
  bool has_shape, has_cost, annotated;
} oc_op_rules;

/* How a value looks to the cost rules that read it. */
typedef struct oc_value_state {
  const char *layout;
  bool weight;
} oc_value_state;

/* What the calls for one model have in common. */
typedef struct oc_context {
  oc_script *script;
  oc_pool *pool;
  oc_policy policy;
  oc_op_rules *op_rules; /* by op type */
  bool records;
  oc_plan *plan;                /* once shapes are done */
  const oc_value_state *states; /* by value, once costs have begun */
  oc_arena *work_arena;         /* for what works point to; by default the pool's */
} oc_context;

const oc_op_rules *oc_rules_for(const oc_context *context, const oc_op_type *type);

/* A graph that a shape rule asks to have inferred. */
typedef struct oc_body {
  const oc_graph *graph;
  const oc_tensor **arguments;
  uint32_t *sources; /* for each argument, the op's input that it is, or OC_NONE */
  size_t argument_count;
  int64_t times;
  const char *guess;
  bool alternative, returns;
  const struct oc_instance *instance; /* the answer */
  const oc_tensor **results;
  size_t result_count;
} oc_body;

typedef struct oc_equation {
  int64_t a, b;
} oc_equation;

/* What an op says of an input whose rank is unknown: that it has the shape of another input, of an
 * output, or of `shaped`. */
typedef struct oc_refinement {
  uint32_t input;
  enum { OC_AS_INPUT, OC_AS_OUTPUT, OC_AS_SHAPE } kind;
  uint32_t operand;
  const oc_tensor *shaped;
} oc_refinement;

/* One question to a shape rule. */
typedef struct oc_shape_query {
  const oc_node *node;
  const oc_tensor *const *inputs; /* data inputs, then captures */
  const oc_function *function;
  void (*infer)(const struct oc_shape_query *query, oc_body *body);
  void *inferrer;
  int depth; /* how many graphs lie around the node's own */
} oc_shape_query;

typedef struct oc_shaping {
  const oc_tensor **outputs; /* an entry is NULL where nothing is known */
  const char **names;        /* of the outputs */
  uint32_t count, name_count;
  uint32_t own_variables; /* see OC_OWN_VARIABLE */
  OC_LIST(oc_equation) equations;
  OC_LIST(oc_refinement) refinements;
  OC_LIST(oc_body) bodies; /* those that are entered */
} oc_shaping;

void oc_ask_shape(oc_shaping *out, oc_reads *reads, const oc_context *context,
                  const oc_shape_query *query);

/* `out` has its operand arrays already. With a `trace`, the stack index of a list, each rule that
 * takes part is added to that list. */
void oc_ask_cost(oc_work *out, oc_reads *reads, const oc_context *context, uint32_t step,
                 int trace);

/* Runs the annotate rules of every step, in order. */
void oc_annotate(oc_reads *reads, const oc_context *context);

#endif
