-- What several rewrites ask of a node.
local nodes = {}

-- The families that multiply their input by weights.
nodes.LAYER_FAMILIES = { product = true, convolution = true }

---The elementwise function that a node computes.
---@param node opcost.GraphNode
---@return string?
function nodes.function_of(node)
  if node.family == "elementwise" then return node.kind end
  return nil
end

---The inputs whose elements an op reads, as opposed to their shape or dtype.
---@param node opcost.GraphNode
---@return opcost.GraphTensor[]
function nodes.data_inputs(node)
  local family = node.family
  if family == "shape" then return {} end
  if family == "control" and #node.outputs == 0 and #node.inner == 0 then return {} end
  if family == "view" and #node.outputs == 1 then return { node.viewed } end
  if family ~= "copy" and family ~= "elementwise" then return node.inputs end

  local kind, result = node.kind, node:output(1)
  local is_empty = result and result.elements == 0
  if kind == "fill" or is_empty then return {} end
  local copies_one_tensor = family == "copy" and kind ~= "concat"
  if kind == "cast" or copies_one_tensor then return { node.source } end
  return node.inputs
end

---Keeps the types that a node's outputs have now, though its inputs or attributes have changed. An op with no shape
---rule would otherwise be marked as a guess.
---@param graph opcost.EditableGraph
---@param node opcost.GraphNode
function nodes.keep_outputs(graph, node)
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
function nodes.add_conversion(graph, reader, spec)
  spec.scope = reader.scope or false
  if not reader.owner then spec.before = reader end
  return graph:add(spec).outputs[1]
end

return nodes
