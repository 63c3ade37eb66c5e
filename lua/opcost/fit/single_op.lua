-- One op as a model of its own, so that the shape rules give its outputs.

---@param engine opcost.Engine
---@param record table an op record without outputs
---@return opcost.Report whose one node is the op
return function(engine, record)
  local inputs = {}
  local names = {}
  for i, tensor in ipairs(record.inputs or {}) do
    names[i] = ""
    if type(tensor) == "table" then -- else it is absent
      names[i] = "x" .. i
      inputs[#inputs + 1] = { name = names[i], dtype = tensor.dtype, shape = tensor.shape, value = tensor.value }
    end
  end
  local op = record.op
  if record.domain then op = record.domain .. ":" .. op end
  local node = { op = op, attrs = record.attrs, inputs = names, outputs = { "y" } }
  local graph = { dialect = record.dialect, opset = record.opset, inputs = inputs, nodes = { node }, outputs = { "y" } }
  return engine:graph(graph):estimate()
end
