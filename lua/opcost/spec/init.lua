-- Helpers for busted specs of rules and rewrites; docs/specs.md is the manual.
local describe = require("opcost.spec.describe")
local opcost = require("opcost")
require("opcost.spec.assertions")

local spec = { tensor = describe.tensor }

-- Ten operations and ten bytes a nanosecond keep expected times workable by hand.
local DEFAULTS = { dialect = "onnx", opset = 23, device = { gigaops = 10, gb_per_sec = 10 }, overlap = false }

-- Odd sizes and sizes on both sides of a power of two show up mistakes in rounding.
local SIZES = { 1, 2, 3, 7, 16, 17, 64, 255, 256, 1000 }
local RESTING_SIZE = 16 -- of the dims that are not growing

---@class opcost.SpecOptions
---@field dialect? string
---@field opset? integer
---@field device? string|opcost.Device
---@field params? table<string, number>
---@field overlap? boolean|"auto" "auto" leaves it to the rule set and the device

---@class opcost.SpecMore
---@field outputs? integer|(string|opcost.TensorSpec)[] how many there are, or the tensors of an op record
---@field weights? integer[] the inputs that are weights
---@field dialect? string
---@field opset? integer
---@field cache? "cold"|"warm"
---@field sizes? integer[] for `vary`

---@class opcost.SpecRules
---@field engine opcost.Engine
---@field dialect string
---@field opset integer
local Rules = {}
Rules.__index = Rules

---@param sets string|opcost.RuleSet|(string|opcost.RuleSet)[]
---@return table
local function as_list(sets)
  if type(sets) ~= "table" then return { sets } end
  local is_list = rawget(sets, 1) ~= nil or next(sets) == nil
  if is_list then return sets end
  return { sets }
end

---Loads rule sets for a spec.
---@param sets string|opcost.RuleSet|(string|opcost.RuleSet)[]
---@param options? opcost.SpecOptions
---@return opcost.SpecRules
function spec.rules(sets, options)
  options = setmetatable(describe.copy(options or {}), { __index = DEFAULTS })
  local engine = opcost.new { device = options.device, rules = as_list(sets), params = options.params }
  if options.overlap ~= "auto" then engine:set_overlap(options.overlap --[[@as boolean]]) end
  return setmetatable({ engine = engine, dialect = options.dialect, opset = options.opset }, Rules)
end

---The op under test, with the values of its outputs. Any body that it entered comes before it.
---@param model opcost.Model
---@return opcost.Node
local function last_node(model)
  local report = model:estimate()
  local last = report:count()
  local node = report:node(last)
  for i, recorded in ipairs(report:record(last).outputs) do
    local output = node.outputs[i] --[[@as table?]]
    if output then output.value = recorded.value end
  end
  return node
end

---@param op string
---@param inputs (string|opcost.TensorSpec)[]
---@param attrs? table
---@param more? opcost.SpecMore
---@return opcost.Model
function Rules:model_of(op, inputs, attrs, more)
  more = setmetatable(describe.copy(more or {}), { __index = { dialect = self.dialect, opset = self.opset } })
  if type(more.outputs) == "table" then return self.engine:ops { describe.record(op, inputs, attrs, more) } end
  local model = self.engine:graph(describe.single(op, inputs, attrs, more))
  model:fetch(describe.NODE)
  return model
end

---Estimates one op.
---@param op string
---@param inputs (string|opcost.TensorSpec)[]
---@param attrs? table
---@param more? opcost.SpecMore
---@return opcost.Node
function Rules:op(op, inputs, attrs, more)
  return last_node(self:model_of(op, inputs, attrs, more))
end

---@param description table as for `engine:graph`; tensors may be terse
---@return opcost.Model
function Rules:model(description)
  local graph = describe.graph(description)
  graph.dialect = graph.dialect or self.dialect
  graph.opset = graph.opset or self.opset
  return self.engine:graph(graph)
end

---@param model opcost.Model
---@return table # the JSON report
local function whole_report(model)
  local report = model:estimate()
  local whole = report:summary() --[[@as table]]
  whole.nodes = {}
  for i, node in report:nodes() do whole.nodes[i] = node end
  return whole
end

---Estimates a graph, and returns the JSON report as a table.
---@param description table as for `model`
---@return table
function Rules:graph(description) return whole_report(self:model(description)) end

---Estimates a graph after a rewrite, and returns the JSON report as a table.
---@param rewrite opcost.RewriteSource
---@param description table as for `model`
---@param params? table<string, any> the rewrite's
---@return table
function Rules:rewrite(rewrite, description, params)
  local model = self:model(description)
  model:rewrite(rewrite, params)
  return whole_report(model)
end

---@class opcost.SpecSample
---@field dim string
---@field size integer
---@field node opcost.Node

---Estimates one op again and again, each named dim of its inputs growing in turn.
---@param op string
---@param inputs (string|opcost.TensorSpec)[]
---@param attrs? table
---@param more? opcost.SpecMore
---@return opcost.SpecSample[]
function Rules:vary(op, inputs, attrs, more)
  local model = self:model_of(op, inputs, attrs, more)
  local dims = model:info().dims
  if #dims == 0 then error("vary: no input has a named dim, such as the n of 'f32[n,8]'", 2) end
  local sizes = more and more.sizes or SIZES
  local samples = {}
  for _, growing in ipairs(dims) do
    for _, dim in ipairs(dims) do model:bind_dim(dim, RESTING_SIZE) end
    for _, size in ipairs(sizes) do
      model:bind_dim(growing, size)
      samples[#samples + 1] = { dim = growing, size = size, node = last_node(model) }
    end
  end
  return samples
end

return spec
