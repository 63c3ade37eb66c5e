#include "read/formats.h"

#include "onnx.pb-c.h"
#include "read/measurements/csv.h"
#include "read/measurements/node_times.h"
#include "read/measurements/profile.h"
#include "read/measurements/tensorflow.h"
#include "read/mlir/module.h"
#include "read/onnx/model.h"
#include "read/protobuf/survey.h"
#include "read/protobuf/text_lexer.h"
#include "read/pytorch/archive.h"
#include "read/pytorch/program.h"
#include "read/records/records.h"
#include "read/tensorflow/graph.h"
#include "read/tensorflow/op_list.h"
#include "read/tensorflow/reader.h"
#include "read/tensorflow/saved_model.h"
#include "tensorflow.pb-c.h"

enum { VERSION_FIELD = 1, ONNX_GRAPH_FIELD = 7, SAVED_MODEL_VERSION = 1 };

/* An ONNX model and a SavedModel both start with a version. It tells them apart when they have no
 * op, as in a truncated file. Negative if there is none. */
static int leading_version(oc_file *file) {
  oc_range version;
  if (!oc_find_early_field(&version, file, oc_whole_range(file), VERSION_FIELD,
                           PROTOBUF_C_WIRE_TYPE_VARINT))
    return -1;
  if (oc_range_size(version) != 1) return -1;
  return oc_peek_range(file, version, 1).data[0];
}

static bool starts_like_saved_model(oc_file *file) {
  if (leading_version(file) != SAVED_MODEL_VERSION) return false;
  oc_range graph;
  return !oc_find_early_field(&graph, file, oc_whole_range(file), ONNX_GRAPH_FIELD,
                              PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
}

static bool starts_like_onnx(oc_file *file) {
  return leading_version(file) >= 0 && !starts_like_saved_model(file);
}

/* An object, or an array of them. MLIR's resources start with a brace too. */
static bool starts_like_json(oc_text_start start) {
  if (oc_starts_with(start.rest, "{-#")) return false;
  oc_lexer lexer = oc_lexer_new(NULL, start.rest);
  oc_lexer_accept(&lexer, '[');
  return oc_lexer_peek(&lexer) == '{';
}

static bool starts_like_mlir(oc_text_start start) {
  return start.has_slash_comment || oc_opens_mlir(start.rest);
}

static bool is_any_text(oc_text_start start) {
  (void)start;
  return true;
}

const oc_file_format oc_file_formats[] = {
    {.name = "onnx",
     .read_model = oc_read_onnx,
     .schema = &oc_onnx_schema,
     .message = &oc_onnx__model_proto__descriptor,
     .op_path = {7, 1, 4},
     .matches_binary = starts_like_onnx},
    {.name = "graphdef",
     .read_model = oc_read_graph_def,
     .schema = &oc_tf_schema,
     .message = &oc_tf__graph_def__descriptor,
     .op_path = {1, 2}},
    {.name = "metagraph",
     .read_model = oc_read_meta_graph,
     .has_signatures = true,
     .schema = &oc_tf_schema,
     .message = &oc_tf__meta_graph_def__descriptor,
     .op_path = {2, 1, 2}},
    {.name = "saved_model",
     .read_model = oc_read_saved_model,
     .has_signatures = true,
     .schema = &oc_tf_schema,
     .message = &oc_tf__saved_model__descriptor,
     .op_path = {2, 2, 1, 2},
     .matches_binary = starts_like_saved_model},
    {.name = "oplist",
     .read_model = oc_read_op_list,
     .read_costs = oc_sample_op_list,
     .schema = &oc_tf_schema,
     .message = &oc_tf__op_performance_list__descriptor,
     .op_path = {1, 1, 1}},
    {.name = "opinfo",
     .read_model = oc_read_op_info,
     .schema = &oc_tf_schema,
     .message = &oc_tf__op_info__descriptor,
     .op_path = {1}},
    {.name = "cost_map",
     .read_costs = oc_sample_cost_map,
     .why_no_model = "an OpCostMapProto, which has costs and no model; give it to --measured",
     .schema = &oc_tf_schema,
     .message = &oc_tf__op_cost_map_proto__descriptor},
    {.name = "pt2",
     .read_model = oc_read_pt2,
     .has_signatures = true,
     .matches_archive = oc_is_pt2_archive},
    {.name = "records", .read_model = oc_read_records, .matches_text = starts_like_json},
    {.name = "profile", .read_costs = oc_sample_profile, .matches_text = starts_like_json},
    {.name = "mlir",
     .read_model = oc_read_mlir,
     .has_signatures = true,
     .matches_text = starts_like_mlir},
    {.name = "csv",
     .read_costs = oc_sample_csv,
     .check_size = oc_csv_check_size,
     .matches_text = is_any_text},
    {0},
};
