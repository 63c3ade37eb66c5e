-- Regions and functions that are entered, so that their ops count as often as they run.
local fail = require("shapes.fail")
local operands = require("ops.stablehlo.common.operands")

local regions = {}

---@param op opcost.Op
---@param name string the attribute
---@return opcost.Graph
function regions.graph(op, name)
  local graph = op.attrs[name]
  if type(graph) == "string" then fail("the function '%s' is not in the model", graph) end
  if type(graph) ~= "userdata" then fail("the attribute '%s' must be a region or a function", name) end
  return graph
end

---A shape rule for an op that runs one graph once, on all its inputs.
---@param name string the attribute
---@return fun(op: opcost.Op, ctx: opcost.Context): ...
function regions.calling(name)
  return function(op, ctx) return operands.copies(ctx:enter(regions.graph(op, name), op.inputs, { returns = true })) end
end

return regions
