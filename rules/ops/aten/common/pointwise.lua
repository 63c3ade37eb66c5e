-- Cost rules of elementwise ops.
local elementwise = require("families.elementwise")
local functions = require("families.functions")

local pointwise = {}

---An op that computes one of the functions of families/functions.lua.
---@param name string
---@return fun(op: opcost.Op): opcost.Work
function pointwise.computing(name)
  return function(op) return functions.work(op, name) end
end

---An op that no other dialect has.
---@param weight number operations for each element
---@return fun(op: opcost.Op): opcost.Work
function pointwise.weighing(weight)
  return function(op) return elementwise(op, weight) end
end

return pointwise
