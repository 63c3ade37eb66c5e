-- Runs the fusion rules. Each function returns the kernel's work, the rule, the fused ops' indices and its layer.
local add_to_trace = require("opcost.runtime.trace")
local native = require("opcost.runtime.native")

local fusions = {}

local NOTHING = {}

---@param count integer
---@return integer[]
local function first_indices(count)
  local indices = {}
  for i = 1, count do
    indices[i] = i
  end
  return indices
end

---@param evaluator opcost.runtime.Evaluator
---@param rule opcost.runtime.Rule|opcost.runtime.RegionRule
---@param subject opcost.Op[]|opcost.Region
---@param trace? table[]
---@return (opcost.Work|boolean)?
---@return any indices
local function ask(evaluator, rule, subject, trace)
  if not rule.fn then return true end
  evaluator.running = rule.where
  local work, indices = rule.fn(subject, evaluator.ctx)
  if trace and type(work) == "table" then add_to_trace(trace, rule.where, work) end
  return work, indices
end

---@param evaluator opcost.runtime.Evaluator
---@param chain table<string, boolean>[]
---@param ops opcost.Op[]
---@return boolean
local function matches(evaluator, chain, ops)
  if #ops < #chain then return false end
  for i = 2, #chain do
    local key = evaluator.types[native.type_of(ops[i])].key
    if not (chain[i]["*"] or chain[i][key]) then return false end
  end
  return true
end

---@param evaluator opcost.runtime.Evaluator
---@param rules opcost.runtime.Rule[] those that start with the first op
---@param ops opcost.Op[] the longest chain that could be fused
---@param trace? table[]
---@return (opcost.Work|boolean)? work, string? where, integer[] indices, integer? layer
function fusions.chain(evaluator, rules, ops, trace)
  for _, rule in ipairs(rules) do
    if matches(evaluator, rule.chain, ops) then
      local work = ask(evaluator, rule, table.move(ops, 1, #rule.chain, 1, {}), trace)
      if work then return work, rule.where, first_indices(#rule.chain), rule.layer end
    end
  end
  return nil, nil, NOTHING
end

---@param given any
---@param count integer of the region's ops
---@return integer[] # ascending, each once
local function checked_indices(given, count)
  local wanted = "a region's rule lists the fused ops by their indices, from 1 to %d, and not as %s"
  if type(given) ~= "table" then error(wanted:format(count, tostring(given)), 0) end
  local is_listed = {}
  for _, index in ipairs(given) do
    local valid = math.type(index) == "integer" and index >= 1 and index <= count
    if not valid then error(wanted:format(count, tostring(index)), 0) end
    is_listed[index] = true
  end
  local indices = {}
  for index = 1, count do
    if is_listed[index] then indices[#indices + 1] = index end
  end
  return indices
end

---@param evaluator opcost.runtime.Evaluator
---@param rule opcost.runtime.RegionRule
---@param region opcost.Region
---@param trace? table[]
---@return (opcost.Work|boolean)? work, string? where, integer[] indices, integer? layer
function fusions.region(evaluator, rule, region, trace)
  local count = #region.ops
  local work, indices = ask(evaluator, rule, region, trace)
  if not work then return nil, nil, NOTHING end
  if indices == nil then return work, rule.where, first_indices(count), rule.layer end
  return work, rule.where, checked_indices(indices, count), rule.layer
end

return fusions
