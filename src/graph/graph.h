/* The graph that every format becomes. Readers build it, and oc_program_finish() fixes it. */
#ifndef OC_GRAPH_H
#define OC_GRAPH_H

#include "graph/attr.h"
#include "graph/dialect.h"
#include "graph/trace.h"

#define OC_NONE UINT32_MAX

/* Interned by oc_op_type_intern(). */
typedef struct oc_op_type {
  const char *name;
  const char *domain; /* "" for ONNX's default and for TensorFlow's ops */
  opcost_dialect dialect;
  int opset; /* 0 where the format has none */
  uint32_t id;
} oc_op_type;

/* An output of a node of the same graph. `node` is OC_NONE for an absent optional input, and
 * `port` is OC_NONE where only the node itself is meant, as in a control edge. */
typedef struct oc_edge {
  uint32_t node, port;
} oc_edge;

/* What the file says of one output. */
typedef struct oc_declared {
  const oc_tensor *tensor;         /* NULL if it says nothing */
  const char *const *dim_names;    /* NULL, or for each dim an interned name or NULL */
  const char *const *stride_names; /* the same for its strides, in a program with a trace */
} oc_declared;

typedef enum oc_role {
  OC_OP,
  OC_FEED,   /* an op that is a model input, as declared: TensorFlow's Placeholder */
  OC_INPUT,  /* no op: an input of its graph, with one declared output */
  OC_WEIGHT, /* no op: an initializer, with one declared output */
} oc_role;

/* What few nodes have. */
typedef struct oc_node_extra {
  const struct oc_graph *callee; /* the node's type is this function */
  /* NULL, or for each data input NULL or a name: its port counts within that output of its op. */
  const char *const *port_names;
  const oc_attr *device; /* of an op record: a device table, or one with only `properties` */
  int64_t op_key;        /* for measured costs, if `keyed` */
  bool keyed;
  bool warm;      /* of an op record: its operands start in fast memory */
  int8_t overlap; /* of an op record: 1 on, -1 off, 0 not given */

  /* Set by rewrites. */
  const char *changed_at; /* NULL, or the file and line that last changed the node */
  const char *guess;      /* NULL, or why its figures are a guess */
  const char *phase;      /* NULL, or the part of a step that it is in, such as "backward" */
  const char *origin;     /* NULL, or the name of the node that it was derived from */
  /* NULL, or the data inputs that its declared outputs hold for. */
  const oc_tensor *const *declared_for;
  const oc_attr *hints; /* NULL, or a table for the cost rules */
  uint32_t group;       /* 0, or a number that it shares with the other nodes of one kernel */
  bool leads_group;
  bool declared_wins; /* its declared outputs beat its shape rule's */
  bool dtypes_win;    /* their dtypes do, at least */
  bool settled;       /* its shape rule is not even asked */
  const char *stream; /* NULL, or the queue that it runs in beside the others */
} oc_node_extra;

typedef struct oc_node {
  const char *name;
  const oc_op_type *type; /* NULL for an input or a weight */
  const oc_attr *attrs;   /* a table, or NULL */
  oc_edge *edges;         /* data inputs, then those that its subgraphs capture, then control */
  /* NULL if outputs are called "name:port". Otherwise there are exactly output_count outputs, and
   * one called "" is absent. An input or a weight is called by the node's name. */
  const char *const *output_names;
  const oc_declared *declared; /* NULL, or output_count of them */
  const oc_node_extra *extra;
  const char *scope;  /* its module path, as in "encoder.layer.0"; interned, or NULL */
  const char *device; /* where it is placed, as the file spells it; interned, or NULL */
  uint32_t input_count, capture_count, control_count;
  uint16_t output_count; /* without output_names, the shape rule may add to it */
  uint8_t role;
  bool joins : 1;       /* it can run when any one input is ready: TensorFlow's Merge */
  bool closes_loop : 1; /* edges from it go back to a joining node: TensorFlow's NextIteration */
  bool kept : 1;        /* it runs although no output needs it, as an optimizer's update does */
  bool is_buffer : 1;   /* a weight that is no parameter: one of PyTorch's buffers or constants */
  bool no_gradient : 1; /* a frozen parameter, or an op under PyTorch's no_grad */
  bool edited : 1;      /* a host has put it into a finished program: see edit.h */
} oc_node;

/* A model input, or a graph's result. */
typedef struct oc_terminal {
  const char *name;
  oc_edge edge;
  const char *port_name; /* as in oc_node_extra; usually NULL */
  oc_declared declared;  /* of a result, for shape rules that read a graph attribute */
} oc_terminal;

/* An OC_INPUT node that takes its tensor from an edge of the node that owns the graph. */
typedef struct oc_capture {
  uint32_t node, owner_edge;
} oc_capture;

typedef struct oc_graph {
  const char *name;
  bool is_function;         /* named and callable, not the body of one node */
  OC_LIST(oc_node) nodes;   /* in file order */
  OC_LIST(uint32_t) inputs; /* the nodes that take a caller's arguments, in order */
  OC_LIST(oc_capture) captures;
  OC_LIST(oc_terminal) outputs; /* those with no port (control results) come last */

  /* Set by oc_program_finish(). */
  uint32_t id;
  const uint32_t *order; /* file order where that is valid */
  bool has_loops;        /* some node closes one */
} oc_graph;

typedef struct oc_program {
  oc_arena arena;
  oc_pool pool;
  const char *name;   /* for messages */
  const char *format; /* "onnx", "graphdef", "saved_model", "mlir", "records" and so on */
  oc_graph *main;
  OC_LIST(oc_graph *) graphs; /* all of them, in order of creation */
  OC_LIST(oc_terminal) feeds; /* names for --input and --value; a node may have several */
  const char *needs_fetch;    /* NULL, or why the file does not say what to run */
  const oc_trace *trace;      /* NULL unless its sizes are formulas, as in a .pt2 file */
  oc_map op_types;
  oc_map modules;    /* by scope: the name of its class */
  oc_map data_files; /* the names of the files that hold its external data */
  bool typed;        /* every output is declared, as in MLIR */
  bool records;      /* its ops are unconnected and taken as declared, with no inference */
  bool contradicted; /* an edit has changed a declared type, so others may be stale */
  size_t node_count;
} oc_program;

void oc_program_init(oc_program *program, oc_guard *guard, const char *name);

/* An empty program that is freed with `owner`, unless its own arena is emptied sooner. */
oc_program *oc_program_new(oc_arena *owner, const char *name);

const oc_op_type *oc_op_type_intern(oc_program *program, opcost_dialect dialect, const char *domain,
                                    const char *name, int opset);

/* The first type that has no domain, whose dialect and opset are the program's; or NULL. */
const oc_op_type *oc_usual_type(const oc_program *program);

/* A copy of a node's or tensor's name; fails if it is past the limit. */
const char *oc_program_name(oc_program *program, const char *name, size_t length);

oc_graph *oc_graph_new(oc_program *program, const char *name);

/* A program with the fields of another, and with an arena and an empty pool of its own. It has its
 * own list of the same graphs. */
oc_program *oc_program_alias(oc_arena *owner, const oc_program *original);

/* Fails if a program may not have this many nodes. */
void oc_check_node_count(oc_guard *guard, size_t count);

/* Copies the struct, and returns its index. What it points to lives in the program's arena. */
uint32_t oc_graph_add(oc_program *program, oc_graph *graph, const oc_node *node);

/* Adds an OC_INPUT or OC_WEIGHT node. The caller lists it in `inputs`, `captures` or `feeds`. */
uint32_t oc_graph_add_source(oc_program *program, oc_graph *graph, oc_role role, const char *name,
                             oc_declared declared);

/* Adds an op of a `records` program: a declared op, fed by OC_INPUT nodes of its own. */
void oc_graph_add_record(oc_program *program, oc_node node, const oc_tensor *const *inputs,
                         size_t input_count, const oc_tensor *const *outputs, size_t output_count);

/* Calls visit(context, graph) for each graph in the node's attributes, and for its callee. */
void oc_for_graphs_of(const oc_node *node, void (*visit)(void *, const oc_graph *), void *context);

/* Sets `joins` and `closes_loop` from the node's type. */
void oc_mark_loop_node(oc_node *node);

/* Whether a node of a graph, as opposed to an op record, can do without it. */
static inline bool oc_extra_is_blank(const oc_node_extra *extra) {
  if (extra->callee || extra->port_names || extra->keyed) return false;
  if (extra->declared_for || extra->declared_wins || extra->dtypes_win) return false;
  if (extra->hints || extra->group) return false;
  if (extra->phase || extra->origin || extra->stream) return false;
  return !extra->changed_at && !extra->guess;
}

static inline const oc_graph *oc_callee(const oc_node *node) {
  return node->extra ? node->extra->callee : NULL;
}

/* Whether it calls a function, or has a graph in an attribute. */
static inline bool oc_has_body(const oc_node *node) {
  return oc_callee(node) || oc_attr_has_graph(node->attrs);
}

static inline const char *oc_node_phase(const oc_node *node) {
  return node->extra ? node->extra->phase : NULL;
}

static inline const char *oc_node_stream(const oc_node *node) {
  return node->extra ? node->extra->stream : NULL;
}

static inline const oc_attr *oc_hints_of(const oc_node *node) {
  return node->extra ? node->extra->hints : NULL;
}

/* NULL, or the name of the output that an input means. */
static inline const char *oc_port_name(const oc_node *node, uint32_t input) {
  bool named = node->extra && node->extra->port_names && input < node->input_count;
  return named ? node->extra->port_names[input] : NULL;
}

/* The edges that carry data: its inputs, then what its bodies capture. */
static inline uint32_t oc_use_count(const oc_node *node) {
  return node->input_count + node->capture_count;
}

static inline uint32_t oc_edge_count(const oc_node *node) {
  return oc_use_count(node) + node->control_count;
}

static inline bool oc_is_op(const oc_node *node) { return node->role <= OC_FEED; }

/* Whether the node is a weight that counts among the model's parameters. */
static inline bool oc_is_parameter(const oc_node *node) {
  if (node->role != OC_WEIGHT || node->is_buffer || !node->declared->tensor) return false;
  return oc_is_parameter_dtype(node->declared->tensor->dtype);
}

static inline bool oc_is_back_edge(const oc_graph *graph, const oc_node *to, oc_edge edge) {
  return to->joins && edge.node != OC_NONE && graph->nodes.items[edge.node].closes_loop;
}

#endif
