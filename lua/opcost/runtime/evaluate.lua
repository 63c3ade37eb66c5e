-- Runs a stack's rules, but for the cost rules. The C side calls these methods by name.
-- It names an op type by the index that `resolve` gave it.
local add_to_trace = require("opcost.runtime.trace")
local fusions = require("opcost.runtime.fusions")
local native = require("opcost.runtime.native")
local new_context = require("opcost.runtime.context")
local resolve = require("opcost.runtime.resolve")
local tables = require("opcost.runtime.tables")

---@class opcost.runtime.Evaluator
---@field stack opcost.runtime.Stack
---@field ctx opcost.Context
---@field types opcost.runtime.Resolved[]
---@field type_index table<string, integer>
---@field defaults table<integer, table> by op type: the metatable that gives attribute defaults
---@field record_defaults table<integer, table> the same for op records, to which no shape rule applies
---@field regions opcost.runtime.RegionRule[] in the order in which they are tried
---@field cost_rules userdata[] by op type, packed for src/script/cost_rules.c, which runs them
---@field running? string where the latest rule to run is, of those that are no cost rules
local Evaluator = {}
Evaluator.__index = Evaluator
Evaluator.add_to_trace = add_to_trace

---The metatable of the work that a rule gets from the layers below.
Evaluator.work_defaults = { __index = { macs = 0, ops = 0, compute_efficiency = 1, memory_efficiency = 1 } }

---@param defaults? table
---@return table?
local function as_metatable(defaults)
  if defaults then return { __index = defaults } end
end

---@param op opcost.runtime.Resolved
---@return integer index
function Evaluator:add_type(op)
  local index = #self.types + 1
  self.cost_rules[index] = native.pack_cost_rules(op.cost_rules)
  self.types[index] = op
  local defaults = op.shape and op.shape.scope.defaults
  -- A layer may have replaced the shape rule, and not the cost rule that relies on the defaults.
  if defaults ~= op.record_defaults then defaults = tables.merge({}, op.record_defaults, defaults) end
  self.defaults[index] = as_metatable(defaults)
  self.record_defaults[index] = as_metatable(op.record_defaults)
  return index
end

---@param dialect string
---@param domain string
---@param name string
---@param opset integer
---@return integer index
---@return string? shape where its shape rule is
---@return string? cost where the rule that names it is
---@return boolean annotated
---@return integer longest_fusion
function Evaluator:resolve(dialect, domain, name, opset)
  local key = ("%s %d %s:%s"):format(dialect, opset, domain, name)
  local index = self.type_index[key]
  if not index then
    self.running = nil
    index = self:add_type(resolve.op_type(self.stack, dialect, domain, name, opset))
    self.type_index[key] = index
  end
  local op = self.types[index]
  local shape = op.shape and op.shape.where
  local cost = op.own_cost and op.own_cost.where
  return index, shape, cost, #op.annotations > 0, op.longest_fusion
end

---@param index integer
---@param op opcost.Op
---@return string[]? names of the outputs
---@return any ... the outputs
function Evaluator:shape(index, op)
  local current = self.types[index]
  if current.constraint then
    self.running = current.constraint.where
    current.constraint.fn(op, self.ctx)
  end
  local rule = current.shape --[[@as opcost.runtime.Rule]]
  self.running = rule.where
  local names = rule.scope.outputs
  if type(names) == "function" then names = names(op) end
  return names, rule.fn(op, self.ctx)
end

---@param index integer
---@param op opcost.Op
---@param notes table<userdata, table<string, table>> by graph, then by rule
---@param graph userdata stands for the call or body that the op is in
function Evaluator:annotate(index, op, notes, graph)
  local own = notes[graph] or {}
  notes[graph] = own
  for _, rule in ipairs(self.types[index].annotations) do
    self.running = rule.where
    own[rule.where] = own[rule.where] or {}
    rule.fn(op, self.ctx, own[rule.where])
  end
end

---@param index integer
---@param ops opcost.Op[]
---@param trace? table[]
---@return (opcost.Work|boolean)?, string?, integer[], integer?
function Evaluator:fuse_chain(index, ops, trace)
  return fusions.chain(self, self.types[index].fusions, ops, trace)
end

---@param number integer of the rule, in `regions`
---@param region opcost.Region
---@param trace? table[]
---@return (opcost.Work|boolean)?, string?, integer[], integer?
function Evaluator:fuse_region(number, region, trace)
  return fusions.region(self, self.regions[number], region, trace)
end

---@param stack opcost.runtime.Stack
---@param params table<string, number> read-only, and notes what is read
---@param device fun(): opcost.Device
---@return opcost.runtime.Evaluator
return function(stack, params, device)
  local evaluator = setmetatable({
    stack = stack,
    types = {},
    type_index = {},
    cost_rules = {},
    defaults = {},
    record_defaults = {},
    regions = resolve.regions(stack),
  }, Evaluator)
  evaluator.ctx = new_context(evaluator, params, device)
  return evaluator
end
