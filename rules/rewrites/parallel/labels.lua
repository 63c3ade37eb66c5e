-- The dims of a product's operands as the labels of an einsum, whatever op it is.
local cuts = require("rewrites.parallel.cuts")

---@alias parallel.Labels table<"source"|"weights"|"result", (string|integer)[]>

---@param equation string
---@return parallel.Labels
local function parse(equation)
  local terms = {}
  for i, letters in ipairs { equation:match("^(.*),(.*)%->(.*)$") } do terms[i] = { letters:byte(1, -1) } end
  return { source = terms[1], weights = terms[2], result = terms[3] }
end

---Batch dims are numbered from the last, as they broadcast.
---@param rank integer
---@param rows string
---@param columns string
---@param transposed boolean
---@return (string|integer)[]
local function matrix_labels(rank, rows, columns, transposed)
  local labels = {}
  for axis = 1, rank - 2 do labels[axis] = rank - 1 - axis end
  if transposed then rows, columns = columns, rows end
  table.insert(labels, rows)
  table.insert(labels, columns)
  return labels
end

---@param node opcost.GraphNode a product
---@return parallel.Labels? # nil if its operands are vectors, or are packed
return function(node)
  local geometry, operands = node.geometry --[[@as table]], node.operands
  if geometry.equation then return parse(geometry.equation) end
  if not (operands.source and operands.weights and node:output(1)) then return nil end
  local source, weights, result = cuts.dims(operands.source), cuts.dims(operands.weights), cuts.dims(node.outputs[1])
  if #source < 2 or #weights < 2 or #result < 2 then return nil end
  local k = source[#source - (geometry.transpose_a and 1 or 0)]
  local rows, columns = weights[#weights - 1], weights[#weights]
  if geometry.transpose_b then rows, columns = columns, rows end
  if rows ~= k or columns ~= result[#result] then return nil end
  return {
    source = matrix_labels(#source, "m", "k", geometry.transpose_a),
    weights = matrix_labels(#weights, "k", "n", geometry.transpose_b),
    result = matrix_labels(#result, "m", "n", false),
  }
end
