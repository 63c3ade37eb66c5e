-- Writes small ONNX files for specs. The field numbers are those of proto/onnx.proto.
local terse = require("opcost.terse")
local wire = require("spec.support.wire")

local field = wire.field

local FLOAT, IR_VERSION, OPSET = 1, 10, 23

local function repeated(number, values, encode)
  local parts = {}
  for i, value in ipairs(values or {}) do parts[i] = field(number, encode and encode(value) or value) end
  return table.concat(parts)
end

local function input(text)
  local tensor = terse.parse(text)
  local dims = repeated(1, tensor.shape, function(dim)
    return dim == -1 and "" or field(type(dim) == "number" and 1 or 2, dim)
  end)
  return field(1, tensor.name) .. field(2, field(1, field(1, FLOAT) .. field(2, dims)))
end

local function weight(text)
  local tensor, elements = terse.parse(text), 1
  for _, dim in ipairs(tensor.shape) do elements = elements * dim end
  return repeated(1, tensor.shape) .. field(2, FLOAT) .. field(8, tensor.name) .. field(9, ("\0"):rep(4 * elements))
end

local function node(given)
  local name, op, inputs, output = table.unpack(given)
  local domain, op_type = op:match("^(.*):(.*)$")
  return repeated(1, inputs) .. field(2, output) .. field(3, name) .. field(4, op_type or op) .. field(7, domain or "")
end

-- Tensors are terse, named and float32. A node is { name, op, inputs, output }.
return function(graph)
  local body = repeated(1, graph.nodes, node) .. repeated(5, graph.weights, weight) .. repeated(11, graph.inputs, input)
    .. repeated(12, graph.outputs, function(name) return field(1, name) end)
  return field(1, IR_VERSION) .. field(7, body) .. field(8, field(2, OPSET)) .. field(8, field(1, "my") .. field(2, 1))
end
