-- Turns the terse ops and graphs of a spec into the descriptions that the engine takes.
local lists = require("opcost.lists")
local terse = require("opcost.terse")

local describe = { NODE = "node" }

---@generic T: table
---@param source T
---@return T
function describe.copy(source)
  local copy = {}
  for key, value in pairs(source) do copy[key] = value end
  return copy
end

---@param given string|table terse text, a tensor's table, or such a table with terse text as its first item
---@return opcost.TensorSpec
function describe.tensor(given)
  if given == "" then return { name = "", absent = true } end
  if type(given) == "string" then return terse.parse(given) end
  local tensor = given[1] and terse.parse(given[1]) or {}
  for key, value in pairs(given) do
    if key ~= 1 then tensor[key] = value end
  end
  if given.holds then tensor.holds = describe.tensors(given.holds) end
  return tensor
end

---@param given table a list of tensors, or tensors by name, which come in the order of their names
---@return opcost.TensorSpec[]
function describe.tensors(given)
  local tensors = lists.map(given, describe.tensor)
  local names = {}
  for name in pairs(given) do
    if type(name) == "string" then names[#names + 1] = name end
  end
  table.sort(names)
  for _, name in ipairs(names) do
    local tensor = describe.tensor(given[name])
    tensor.name = name
    tensors[#tensors + 1] = tensor
  end
  return tensors
end

---@param value any
---@return any
local function attribute(value)
  if type(value) ~= "table" then return value end
  if value.nodes then return describe.graph(value) end
  local is_list_of_graphs = type(value[1]) == "table" and value[1].nodes
  if not is_list_of_graphs then return value end
  return lists.map(value, describe.graph)
end

---@param given? table
---@return table
local function attributes(given)
  local attrs = {}
  for name, value in pairs(given or {}) do
    attrs[name] = attribute(value)
  end
  return attrs
end

---@param given table
---@return table
function describe.graph(given)
  local graph = describe.copy(given)
  graph.inputs = describe.tensors(given.inputs or {})
  graph.weights = describe.tensors(given.weights or {})
  graph.nodes = {}
  for i, node in ipairs(given.nodes or {}) do
    graph.nodes[i] = describe.copy(node)
    graph.nodes[i].attrs = attributes(node.attrs)
  end
  return graph
end

---A graph of one op.
---@param op string
---@param inputs (string|opcost.TensorSpec)[]
---@param attrs? table
---@param more opcost.SpecMore
---@return table
function describe.single(op, inputs, attrs, more)
  local node = { op = op, name = describe.NODE, inputs = {}, outputs = {}, attrs = attributes(attrs) }
  local graph = { dialect = more.dialect, opset = more.opset, inputs = {}, weights = {}, nodes = { node } }
  local is_weight = lists.set_of(more.weights or {})
  for i, tensor in ipairs(describe.tensors(inputs)) do
    tensor.name = tensor.name or ("x" .. i)
    node.inputs[i] = tensor.name
    local list = is_weight[i] and graph.weights or graph.inputs
    if tensor.name ~= "" then table.insert(list, tensor) end
  end
  for i = 1, more.outputs or 1 do node.outputs[i] = "y" .. i end
  return graph
end

---An op record.
---@param op string
---@param inputs (string|opcost.TensorSpec)[]
---@param attrs? table
---@param more opcost.SpecMore
---@return table
function describe.record(op, inputs, attrs, more)
  local record = describe.copy(more) --[[@as table]]
  record.op = op
  record.dialect = more.dialect
  record.opset = more.opset
  record.attrs = attributes(attrs)
  record.inputs = describe.tensors(inputs)
  record.outputs = describe.tensors(more.outputs --[[@as table]])
  return record
end

return describe
