-- A sparse tensor is three tensors: indices, values and a dense shape. A ragged one is row splits and values.
local dims = require("shapes.dims")
local operands = require("ops.tensorflow.common.operands")
local values = require("shapes.values")

local sparse_tensors = {}

---@param rank integer
---@param dense shapes.Shape
---@return opcost.TensorSpec
function sparse_tensors.dense_shape(rank, dense)
  return { dtype = "int64", shape = { rank }, value = values.from_shape(dense) }
end

---@param dtype string?
---@param rank integer
---@param dense shapes.Shape
---@param entries integer? unknown by default
---@return opcost.TensorSpec indices
---@return opcost.TensorSpec values
---@return opcost.TensorSpec shape
function sparse_tensors.parts(dtype, rank, dense, entries)
  entries = entries or -1
  local indices = { dtype = "int64", shape = { entries, rank } }
  return indices, { dtype = dtype, shape = { entries } }, sparse_tensors.dense_shape(rank, dense)
end

---The splits of that many rows.
---@param op opcost.Op
---@param rows integer
---@return opcost.TensorSpec
function sparse_tensors.row_splits(op, rows) return { dtype = op.attrs.Tsplits, shape = { dims.add(rows, 1) } } end

---How many rows the splits in an input mark off.
---@param op opcost.Op
---@param i integer
---@return integer
function sparse_tensors.rows_in_splits(op, i) return dims.grow(operands.length(op, i), -1) end

return sparse_tensors
