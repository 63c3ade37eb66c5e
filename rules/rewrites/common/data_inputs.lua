-- The inputs whose elements an op reads, as opposed to their shape or dtype.

---@param node opcost.GraphNode
---@return opcost.GraphTensor[]
return function(node)
  local family = node.family
  if family == "shape" or family == "control" and #node.outputs == 0 and #node.inner == 0 then return {} end
  if family == "view" and #node.outputs == 1 then return { node.viewed } end
  if family ~= "copy" and family ~= "elementwise" then return node.inputs end
  local geometry = node.geometry --[[@as table]]
  if geometry.kind == "fill" or geometry.elements == 0 then return {} end
  local has_one_source = geometry.computes == "cast" or family == "copy" and geometry.kind ~= "concat"
  if has_one_source then return { node.operands.source } end
  return node.inputs
end
