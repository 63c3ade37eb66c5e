-- The float dtypes that a model computes in, and casts between them.
local floats = {}

floats.BITS = { float16 = 16, bfloat16 = 16, tf32 = 32, float32 = 32, float64 = 64 }

---Whether a device has matrix units, but none for this dtype. One that states no matrix peaks is taken to run any.
---@param device opcost.Device
---@param dtype string
---@return boolean
function floats.lacks_units(device, dtype)
  local peaks = device.peaks and device.peaks.matrix
  if not peaks then return false end
  return not (peaks[dtype] or peaks[dtype:match("^float8")])
end

---Keeps the types that a node's outputs have now, though its inputs or attributes have changed. An op with no shape
---rule would otherwise be marked as a guess.
---@param graph opcost.EditableGraph
---@param node opcost.GraphNode
function floats.keep_outputs(graph, node)
  for _, output in ipairs(node.outputs) do
    if not output.absent then return graph:set(output, { dtype = output.dtype }) end
  end
end

---Adds a node that converts a tensor for a reader. For a reader in a body it goes where the tensor is made, so that a
---weight from outside a loop is converted once.
---@param graph opcost.EditableGraph
---@param reader opcost.GraphNode
---@param spec opcost.NewNode
---@return opcost.GraphTensor
function floats.add_before(graph, reader, spec)
  spec.scope = reader.scope or false
  if not reader.owner then spec.before = reader end
  return graph:add(spec).outputs[1]
end

---@param tensor opcost.GraphTensor
---@return string? dtype
---@return number elements of the variable, if it is the handle of one
local function contents_of(tensor)
  local variable = tensor.holds and tensor.holds[1]
  if not variable then return tensor.dtype, tensor.elements end
  local elements = 1.0
  for _, dim in ipairs(variable.shape or {}) do elements = elements * math.abs(dim) end
  return variable.dtype, elements
end

---The dtype of most of the model's weights, or of its inputs if it has none.
---@param graph opcost.EditableGraph
---@return string
function floats.working_dtype(graph)
  local elements, commonest = { float32 = 0 }, "float32"
  local tensors = graph:parameters()
  if #tensors == 0 then tensors = graph:inputs() end
  for _, tensor in ipairs(tensors) do
    local dtype, count = contents_of(tensor)
    if dtype and floats.BITS[dtype] then
      elements[dtype] = (elements[dtype] or 0.0) + count
      if elements[dtype] > elements[commonest] then commonest = dtype end
    end
  end
  return commonest
end

return floats
