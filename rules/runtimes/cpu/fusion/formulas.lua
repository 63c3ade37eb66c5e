-- Formulas that a model spells out in several ops, and that onnxruntime has one kernel for.
local Region = require("runtimes.common.region")
local gelu = require("runtimes.common.gelu")
local loops = require("cpu.loops")
local pattern = require("runtimes.cpu.fusion.pattern")
local function_weights = require("families.functions").weights

local rules = require("opcost.rules").new {}

local ADD, SUBTRACT = "elementwise:add", "elementwise:subtract"
local MULTIPLY, DIVIDE = "elementwise:multiply", "elementwise:divide"
local POWER, SQRT, TANH = "elementwise:power", "elementwise:sqrt", "elementwise:tanh"
local MEAN = "reduction"

local GELU_OPS = 16 -- a GELU has about five, but the arithmetic around it joins the region too

---@param start cpu.Call
---@param parameter string that has the cycles of one element
---@return opcost.Work
local function as_normalization(start, parameter)
  local data = start.operands.source
  local length = math.max(data:dim(-1), 1)
  local kernel = loops.rows(start.cores, "normalisation", data.elements / length, length, start.params[parameter])
  return start:fused_work(kernel)
end

---@param start cpu.Call
---@param computes string the function's canonical name
---@param extra number? further operations for each element
---@return opcost.Work
local function as_loop(start, computes, extra)
  local weight = function_weights[computes] + (extra or 0)
  return start:fused_work(loops.over_function(start.cores, start.geometry.elements, computes, weight))
end

---Registers a rule for ops that follow the first one.
---@param first string
---@param later string[]
---@param count integer of all the ops
---@param match fun(region: runtime.Region, start: cpu.Call, ctx: opcost.Context): opcost.Work?
local function fuse_forward(first, later, count, match)
  local kinds = { start = { first }, grow = later, limit = count, forward = true, single_result = true }
  return rules:fuse_region(kinds, pattern.rule(match))
end

---Registers a formula whose ops are of these kinds, in this order.
---@param kinds string[]
---@param work_of fun(start: cpu.Call): opcost.Work
local function formula(kinds, work_of)
  return fuse_forward(kinds[1], kinds, #kinds, function(region, start)
    for index, kind in ipairs(kinds) do
      local member = region.members[index]
      if not member or member.kind ~= kind then return nil end
    end
    return work_of(start)
  end)
end

local function layer_norm(start) return as_normalization(start, "norm_cycles") end
local function tanh_gelu(start) return as_loop(start, "gelu_tanh") end

formula({ MEAN, SUBTRACT, POWER, MEAN, ADD, SQRT, DIVIDE, MULTIPLY, ADD }, layer_norm)
formula({ POWER, MEAN, ADD, SQRT, DIVIDE, MULTIPLY }, layer_norm) -- by the root mean square
formula({ POWER, MULTIPLY, ADD, MULTIPLY, TANH, ADD, MULTIPLY }, tanh_gelu)

-- GELU by the error function, however it is spelt.
local GELU_KINDS = { start = gelu.CENTRES, grow = gelu.ARITHMETIC, limit = GELU_OPS, single_result = true }
rules:fuse_region(GELU_KINDS, pattern.rule(function(region, start)
  local members = gelu.find(region)
  if not members then return nil end
  return as_loop(start, "gelu"), members
end))

-- SiLU: x times its sigmoid.
fuse_forward("elementwise:sigmoid", { MULTIPLY }, 2, function(region, start)
  local product = region:after(region.start)
  if not product then return nil end
  local other_factor = Region.other_operand(product, region.start)
  if not Region.reads(region.start, other_factor) then return nil end
  return as_loop(start, "silu")
end)

-- A GELU with the bias before it.
fuse_forward(ADD, { "elementwise:gelu", "elementwise:gelu_tanh" }, 2, function(region, start, ctx)
  local activation = region:after(region.start)
  if not activation or start.geometry.broadcast ~= 1 then return nil end
  return as_loop(start, ctx:cost(activation.op).geometry.computes, start.geometry.weight)
end)

-- A layer normalisation of sequences, with a residual sum that nothing else reads.
fuse_forward(ADD, { "normalization" }, 2, function(region, start, ctx)
  local normalization = region:after(region.start)
  if not normalization or ctx:cost(normalization.op).geometry.kind ~= "layer" then return nil end
  if start.geometry.full ~= 2 or start.result.rank ~= 3 then return nil end
  return as_normalization(start, "skip_norm_cycles")
end)

return rules
