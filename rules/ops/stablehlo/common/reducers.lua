-- The bodies of reductions, scatters and sorts. They work on scalars within one kernel, so they are not entered.
local p = require("families.primitives")
local scalars = require("ops.stablehlo.common.scalars")

local reducers = {}

---@class stablehlo.Reducer
---@field weight number operations for each time that it runs
---@field kind string? the reduction's, if it is one plain op

local KINDS = {
  ["stablehlo:add"] = "sum",
  ["stablehlo:multiply"] = "product",
  ["stablehlo:maximum"] = "max",
  ["stablehlo:minimum"] = "max",
  ["stablehlo:and"] = "logical",
  ["stablehlo:or"] = "logical",
  ["stablehlo:xor"] = "logical",
}

---@param keys string[] its ops
---@return stablehlo.Reducer
local function summary(keys)
  local weight, count, last = 0, 0, nil
  for _, key in ipairs(keys) do
    if scalars[key] then
      weight = weight + scalars[key].weight
      count = count + 1
      last = key
    end
  end
  return { weight = weight, kind = count == 1 and KINDS[last] or nil }
end

---The op's body: its region, the function that it calls, or the op that it `applies`. With none, it adds.
---@param op opcost.Op
---@return stablehlo.Reducer
function reducers.of(op)
  local attrs = op.attrs
  if type(attrs.applies) == "string" then return summary { (attrs.applies:gsub("%.", ":", 1)) } end
  local graph = attrs.region1 or (attrs.called_computations or {})[1]
  if type(graph) == "userdata" then return summary(graph.ops) end
  return { weight = p.add, kind = "sum" }
end

return reducers
