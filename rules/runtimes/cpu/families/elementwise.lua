-- Elementwise ops: vectorised loops, but for the functions that onnxruntime takes from the C library.
local Call = require("runtimes.cpu.call")
local loops = require("cpu.loops")
local per_element = require("runtimes.common.per_element")

local rules = require("opcost.rules").new {}

-- Steps of a scalar loop for each element.
local SCALAR_STEPS = {
  select = 1, modulo = 1, log = 1, log1p = 1, power = 3, softplus = 3, mish = 3,
  tan = 3, asin = 3, acos = 3, atan = 3, atan2 = 3, sinh = 3, cosh = 3, asinh = 3, acosh = 3, atanh = 3,
}
local SMALL_POWER_WEIGHT = 8 -- a square or a cube multiplies, in a loop that is only partly vectorised

-- These run on blocks of channels as they do on planes.
local KEEP_BLOCKS = {
  add = true, multiply = true, relu = true, relu6 = true, clip = true, leaky_relu = true, sigmoid = true, tanh = true,
  hard_sigmoid = true, hard_swish = true, silu = true, quick_gelu = true, gelu = true,
}

---@param call cpu.Call
---@return boolean
local function keeps_blocks(call)
  if not KEEP_BLOCKS[call.geometry.computes] then return false end
  for _, operand in ipairs(call.operands) do
    local is_whole_image = Call.is_blocked(operand) and operand.elements == call.geometry.elements
    if not (is_whole_image or Call.is_constant(operand)) then return false end
  end
  return not call.stands_alone
end

---How many adjacent results take an operand in the same way: each its own element, or all the same one.
---@param operand opcost.Tensor
---@param dims integer[] of the result
---@return number
local function run_length(operand, dims)
  local own = operand:dims()
  local length, run_repeats = 1.0, nil
  for back = 0, #dims - 1 do
    local dim = dims[#dims - back]
    local repeats = own[#own - back] ~= dim
    if dim > 1 then
      if run_repeats ~= nil and repeats ~= run_repeats then break end
      run_repeats = repeats
      length = length * dim
    end
  end
  return length
end

---A broadcast breaks the loop into runs.
---@param call cpu.Call
---@return number
local function count_runs(call)
  if call.geometry.broadcast == 0 or not call.result then return 1 end
  local dims = call.result:dims()
  local shortest = math.huge
  for _, operand in ipairs(call.operands) do shortest = math.min(shortest, run_length(operand, dims)) end
  return call.geometry.elements / shortest
end

---@param call cpu.Call
---@return boolean
local function is_small_power(call)
  local exponent = call.operands.exponent
  if call.geometry.fixed_exponent then return true end
  return exponent ~= nil and exponent.elements == 1
end

local elementwise = Call.rule(function(call)
  local cores, geometry = call.cores, call.geometry
  local elements = 1.0 * geometry.elements
  if keeps_blocks(call) then call:in_blocks() end
  if is_small_power(call) then return loops.vectorized(cores, elements * SMALL_POWER_WEIGHT) end
  local steps = SCALAR_STEPS[geometry.computes]
  if steps then return loops.scalar(cores, elements * steps) end
  local kernel = loops.over_function(cores, elements, geometry.computes, geometry.weight)
  kernel.cycles = kernel.cycles + loops.runs(cores, count_runs(call)).cycles
  return kernel
end)

rules:family("elementwise", elementwise)
rules:per_element(per_element(elementwise))

return rules
