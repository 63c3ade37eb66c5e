-- Variables, assignments and checkpoints.
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local free, tensor = kit.free, kit.tensor

local X, HANDLE = "f32[2,3]", "resource[]<f32[2,3]>"
local COUNTER_HANDLE = "resource[]<i64[]>"
local DECLARED = { dtype = "float32", shape = tensor(X) }
local NAME, NAMES = "string[]", "string[1]"

return kit.rows {
  free { { "Variable", "VariableV2", "TemporaryVariable", "AutoReloadVariable" }, {}, DECLARED, gives = { X } },
  free { "VarHandleOp", {}, DECLARED, gives = { HANDLE } },
  free { "_VarHandlesOp", {}, {
    N = 2, containers = { "", "" }, shared_names = { "a", "b" }, dtypes = { "float32", "int64" },
    shapes = { tensor(X), tensor("i64[]") },
  }, gives = { HANDLE, COUNTER_HANDLE } },
  free { "ReadVariableOp", { HANDLE }, { dtype = "float32" }, gives = { X } },
  free { "_ReadVariablesOp", { HANDLE, COUNTER_HANDLE }, { dtypes = { "float32", "int64" } }, gives = { X, "i64[]" } },
  free { "VariableShape", { HANDLE }, gives = { "i32[2]={2,3}" } },
  free { "VarIsInitializedOp", { HANDLE }, gives = { "bool[]" } },
  free { "IsVariableInitialized", { X }, gives = { "bool[]" } },
  free { "DestroyTemporaryVariable", { X }, { var_name = "t" }, gives = { X } },
  free { { "DisableCopyOnRead", "DestroyResourceOp" }, { HANDLE }, gives = {} },
  free { "CountUpTo", { "i64[]" }, { limit = 9 }, gives = { "i64[]" } },
  free { "ResourceCountUpTo", { COUNTER_HANDLE }, { limit = 9, T = "int64" }, gives = { "i64[]" } },

  { "Assign", { X, X }, gives = { X }, ops = 0, read = 24, written = 24 },
  { "AssignVariableOp", { HANDLE, X }, gives = {}, ops = 0, read = 24, written = 24 },
  { { "AssignAdd", "AssignSub" }, { X, X }, gives = { X }, ops = 6, read = 2 * 24, written = 24 },
  { { "AssignAddVariableOp", "AssignSubVariableOp" }, { HANDLE, X }, gives = {}, ops = 6, read = 2 * 24, written = 24 },

  -- The time of the file system is not counted.
  { "Save", { NAME, NAMES, X }, gives = {}, ops = 0, written = 0, marked = true },
  { { "SaveSlices", "SaveV2" }, { NAME, NAMES, NAMES, X }, gives = {}, ops = 0, written = 0, marked = true },
  { "Restore", { NAME, NAME }, { dt = "float32" }, gives = { "f32[*]" }, ops = 0, marked = true },
  { "RestoreSlice", { NAME, NAME, NAME }, { dt = "float32" }, gives = { "f32[*]" }, ops = 0, marked = true },
  { "RestoreV2", { NAME, "string[2]", "string[2]" }, { dtypes = { "float32", "int64" } },
    gives = { "f32[*]", "i64[*]" }, ops = 0, marked = true },
  { "MergeV2Checkpoints", { NAMES, NAME }, gives = {}, ops = 0, marked = true },
  free { "ShardedFilename", { NAME, "i32[]", "i32[]" }, gives = { NAME } },
  free { "ShardedFilespec", { NAME, "i32[]" }, gives = { NAME } },
}
