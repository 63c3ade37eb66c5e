-- Which results need no memory of their own. They get the hint `shares_memory`: which of their op's inputs it is.
-- One that is never stored keeps its source in memory instead. One that is stored is written over its source, if no
-- later kernel reads that.
local roles = require("families.roles")

---@class inductor.Result
---@field op inductor.Op
---@field value inductor.Expression
---@field buffer inductor.Buffer? if it is stored

---The one read of a tensor as large as the result. Smaller ones are scales and statistics.
---@param value inductor.Expression
---@param elements integer of the result
---@return inductor.Read?
local function sole_source(value, elements)
  local source
  for _, read in ipairs(value.reads) do
    if read.buffer.bytes >= elements then
      if source then return nil end
      source = read
    end
  end
  return source
end

---@param buffer inductor.Buffer
---@param source inductor.Read
---@return boolean
local function can_overwrite(buffer, source)
  local old = source.buffer
  return not (source.moved or old.kept) and old.last_reader == buffer.kernel and old.bytes == buffer.bytes
end

---@param node opcost.GraphNode
---@return integer? # among those that are present
local function input_like_result(node)
  for index, input in ipairs(roles.all_inputs(node)) do
    if input.elements == node.outputs[1].elements then return index end
  end
  return nil
end

---@param graph opcost.EditableGraph
---@param results inductor.Result[]
return function(graph, results)
  for _, result in ipairs(results) do
    local node, buffer = result.op.node, result.buffer
    local source = sole_source(result.value, node.outputs[1].elements)
    if source and (not buffer or can_overwrite(buffer, source)) then
      graph:hint(node, { shares_memory = input_like_result(node) })
      if buffer then source.buffer.kept = true end
    end
  end
end
