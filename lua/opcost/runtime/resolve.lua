-- Which rules of a stack apply to an op type.
local scopes = require("opcost.runtime.scopes")

---One of the rules that are asked for an op's work. It has `where` and `fn`, or else `families`.
---@class opcost.runtime.CostRule
---@field layer integer where it runs: `ctx:base` goes on below this
---@field credited_layer integer the same, but for a weight it is the layer that gave the weight
---@field where? string
---@field fn? function
---@field families? table<string, opcost.runtime.Rule[]> all of a layer's family rules

---@class opcost.runtime.Resolved: opcost.runtime.OpType
---@field shape? opcost.runtime.Rule
---@field constraint? opcost.runtime.Rule
---@field own_cost? opcost.runtime.Rule the topmost rule or weight that names the op
---@field record_defaults? table the attribute defaults that its cost rules rely on
---@field cost_rules opcost.runtime.CostRule[] top first
---@field annotations opcost.runtime.Rule[] bottom first
---@field fusions opcost.runtime.Rule[] the chains that start with it
---@field longest_fusion integer
---@field weights table<string, number|false> those of other ops that its rules have read

local resolve = {}

---@param op opcost.Op
---@param weight number
---@return opcost.Work
local function plain_per_element(op, weight)
  local result = op.outputs[1]
  if not result then return { ops = 0 } end
  return { ops = (weight + 0.0) * result.elements }
end

---The topmost value of a field of the op's cost rules.
---@param stack opcost.runtime.Stack
---@param op opcost.runtime.OpType
---@param field "weight"|"computes"
---@return any
local function topmost(stack, op, field)
  for i = #stack.layers, stack.floor, -1 do
    local rule = stack.layers[i]:find("cost", op)
    if rule and rule[field] then return rule[field] end
  end
end

---A cost rule that turns a weight into work.
---@param layer opcost.runtime.Layer
---@param weight number
---@param computes? string
---@return function
local function weighted(layer, weight, computes)
  local rule = layer.per_element
  if not rule then
    return function(op) return plain_per_element(op, weight) end
  end
  local per_element = rule.fn --[[@as function]]
  return function(op, ctx) return per_element(op, weight, ctx, computes) end
end

---@param op opcost.runtime.Resolved
---@param layer integer
---@param rule { where: string, fn: function? }
---@param credited_layer? integer
local function add_cost_rule(op, layer, rule, credited_layer)
  local listed = { layer = layer, credited_layer = credited_layer or layer, where = rule.where, fn = rule.fn }
  table.insert(op.cost_rules, listed)
end

---A weight hides the cost rules below it, and runs where the nearest `per_element` rule is.
---@param stack opcost.runtime.Stack
---@param op opcost.runtime.Resolved
local function list_cost_rules(stack, op)
  local weight, weight_layer -- of a weight that has not met its `per_element` rule yet
  for i = #stack.layers, stack.floor, -1 do
    local layer = stack.layers[i]
    local own = not weight and layer:find("cost", op)
    if own then
      op.own_cost = op.own_cost or own
      op.record_defaults = op.record_defaults or own.defaults
      if own.weight then
        weight, weight_layer = own, i
      else
        add_cost_rule(op, i, own)
      end
    end
    if weight and (layer.per_element or i == stack.floor) then
      local fn = weighted(layer, weight.weight, topmost(stack, op, "computes"))
      add_cost_rule(op, i, { where = weight.where, fn = fn }, weight_layer)
      weight = nil
    end
    local wildcard = layer:find_wildcard("cost", op)
    if wildcard then add_cost_rule(op, i, wildcard) end
    if next(layer.rules.family) then
      table.insert(op.cost_rules, { layer = i, credited_layer = i, families = layer.rules.family })
    end
  end
end

---@param layer opcost.runtime.Layer
---@param kind "shape"|"constrain"|"annotate"
---@param op opcost.runtime.OpType
---@return opcost.runtime.Rule?
local function named_or_wildcard(layer, kind, op) return layer:find(kind, op) or layer:find_wildcard(kind, op) end

---@param layer opcost.runtime.Layer
---@param op opcost.runtime.Resolved
local function add_chains(layer, op)
  for _, rule in ipairs(layer.chains) do
    local first = rule.chain[1]
    if (first[op.key] or first["*"]) and scopes.holds(rule.scope, op) then
      op.fusions[#op.fusions + 1] = rule
      op.longest_fusion = math.max(op.longest_fusion, #rule.chain)
    end
  end
end

---@param stack opcost.runtime.Stack
---@param dialect string
---@param domain string
---@param name string
---@param opset integer
---@return opcost.runtime.Resolved
function resolve.op_type(stack, dialect, domain, name, opset)
  local op = {
    dialect = dialect,
    domain = domain,
    opset = opset,
    key = name,
    cost_rules = {},
    annotations = {},
    fusions = {},
    longest_fusion = 0,
    weights = {},
  }
  if domain ~= "" then op.key = domain .. ":" .. name end
  for i = #stack.layers, 1, -1 do
    local layer = stack.layers[i]
    op.shape = op.shape or named_or_wildcard(layer, "shape", op)
    op.constraint = op.constraint or named_or_wildcard(layer, "constrain", op)
    if i >= stack.floor then
      local annotation = named_or_wildcard(layer, "annotate", op)
      if annotation then table.insert(op.annotations, 1, annotation) end
      add_chains(layer, op)
    end
  end
  list_cost_rules(stack, op)
  return op
end

---The topmost elementwise weight of an op, in the dialect of another.
---@param stack opcost.runtime.Stack
---@param key string
---@param beside opcost.runtime.OpType
---@return number?
function resolve.weight(stack, key, beside)
  local op = { key = key, dialect = beside.dialect, domain = beside.domain, opset = beside.opset }
  return topmost(stack, op, "weight")
end

---@param stack opcost.runtime.Stack
---@param op opcost.runtime.OpType
---@return string? # the canonical name of the function that the op always computes
function resolve.computes(stack, op) return topmost(stack, op, "computes") end

---@param stack opcost.runtime.Stack
---@return opcost.runtime.RegionRule[] # the top layer's first
function resolve.regions(stack)
  local regions = {}
  for i = #stack.layers, stack.floor, -1 do
    local own = stack.layers[i].regions
    table.move(own, 1, #own, #regions + 1, regions)
  end
  return regions
end

return resolve
