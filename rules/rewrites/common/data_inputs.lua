-- The inputs whose elements an op reads, as opposed to their shape or dtype.

---@param node opcost.GraphNode
---@return opcost.GraphTensor[]
return function(node)
  local family = node.family
  if family == "shape" or family == "control" and #node.outputs == 0 and #node.inner == 0 then return {} end
  if family == "view" and #node.outputs == 1 then return { node.viewed } end
  if family ~= "copy" and family ~= "elementwise" then return node.inputs end
  local kind, result = node.kind, node:output(1)
  if kind == "fill" or result and result.elements == 0 then return {} end
  if kind == "cast" or family == "copy" and kind ~= "concat" then return { node.source } end
  return node.inputs
end
