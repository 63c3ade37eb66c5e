-- Functions that PyTorch runs as one op, though a file spells them out in several. Each gets one backward kernel, and
-- saves one tensor. They are those that the `gpu` rules fuse.
local types = require("rewrites.training.types")

local idioms = {}

local GATED = { sigmoid = "silu", hard_sigmoid = "hard_swish" } -- x times such a function of x
local ERROR_FUNCTIONS = { erf = true, erfc = true }
local ARITHMETIC = { add = true, multiply = true, divide = true, negate = true }
local MOST_SCALAR_STEPS = 4 -- in a row, within a GELU
local MOST_POLYNOMIAL_STEPS = 6 -- in a row, from x to the argument of a GELU's tanh

---@alias training.Makers table<opcost.GraphTensor, training.Entry>

---The entry that makes a tensor from one input that varies, if only one node reads the tensor.
---@param tensor opcost.GraphTensor
---@param makers training.Makers
---@return training.Entry? entry, opcost.GraphTensor? source
local function sole_step(tensor, makers)
  local entry = makers[tensor]
  if not entry or entry.family ~= "elementwise" or not tensor.sole_consumer then return nil end
  local source
  for position, input in ipairs(entry.inputs) do
    if entry.wanted[position] and not source then
      source = input
    elseif entry.wanted[position] or types.elements(input) > 1 then
      return nil
    end
  end
  return entry, source
end

---Goes back from a tensor over arithmetic with scalars.
---@param tensor opcost.GraphTensor
---@param makers training.Makers
---@return opcost.GraphTensor
local function before_scalars(tensor, makers)
  for _ = 1, MOST_SCALAR_STEPS do
    local entry, source = sole_step(tensor, makers)
    if not (entry and ARITHMETIC[entry.geometry.computes]) then break end
    tensor = source --[[@as opcost.GraphTensor]]
  end
  return tensor
end

---@param factor opcost.GraphTensor
---@param gate opcost.GraphTensor the other factor
---@param makers training.Makers
---@return string? computes, opcost.GraphTensor? source
local function find_gated(factor, gate, makers)
  local entry, source = sole_step(gate, makers)
  if entry and source == factor then return GATED[entry.geometry.computes], source end

  entry, source = sole_step(before_scalars(gate, makers), makers)
  if not (entry and source and ERROR_FUNCTIONS[entry.geometry.computes]) then return nil end
  local x = before_scalars(source, makers)
  if x == before_scalars(factor, makers) then return "gelu", x end
end

---@param entry training.Entry
---@param makers training.Makers
---@return string? computes, opcost.GraphTensor? source
local function find(entry, makers)
  local first, second = entry.inputs[1], entry.inputs[2]
  if entry.geometry.computes == "reciprocal" then
    local root, source = sole_step(first, makers)
    if root and root.geometry.computes == "sqrt" then return "rsqrt", source end
  elseif entry.geometry.computes == "multiply" and makers[first] and makers[second] then
    local computes, source = find_gated(first, second, makers)
    if computes then return computes, source end
    return find_gated(second, first, makers)
  end
end

---Whether a tensor is made from `x` and scalars by a few steps of arithmetic.
---@param tensor opcost.GraphTensor
---@param x opcost.GraphTensor
---@param makers training.Makers
---@param depth integer the most steps in a row
---@return boolean
local function is_polynomial_of(tensor, x, makers, depth)
  if tensor == x then return true end
  local entry = makers[tensor]
  if not entry then return types.elements(tensor) == 1 end
  local computes = entry.geometry.computes
  if depth == 0 or not (ARITHMETIC[computes] or computes == "power") then return false end
  for _, input in ipairs(entry.inputs) do
    if not is_polynomial_of(input, x, makers, depth - 1) then return false end
  end
  return true
end

---Whether the two factors are x and 1 + tanh(p(x)), each perhaps scaled, for a polynomial p.
---@param factor opcost.GraphTensor
---@param gate opcost.GraphTensor
---@param makers training.Makers
---@return boolean
local function is_tanh_gelu(factor, gate, makers)
  local entry, argument = sole_step(before_scalars(gate, makers), makers)
  if not (entry and argument and entry.geometry.computes == "tanh") then return false end
  local x = before_scalars(factor, makers)
  return argument ~= x and is_polynomial_of(argument, x, makers, MOST_POLYNOMIAL_STEPS)
end

---Some models spell out the tanh form of GELU for autograd too, as GPT-2 does. Others have a backward pass of their
---own for it, as BLOOM does, and their graphs look the same. So it stays as it is written, and is marked.
---@param graph opcost.EditableGraph
---@param entry training.Entry
---@param makers training.Makers
function idioms.mark_ambiguous(graph, entry, makers)
  local first, second = entry.inputs[1], entry.inputs[2]
  if not (entry.geometry.computes == "multiply" and makers[first] and makers[second]) then return end
  if not (is_tanh_gelu(first, second, makers) or is_tanh_gelu(second, first, makers)) then return end
  graph:set(entry.node, { inaccurate = "a GELU is spelt out, and may be one op in training" })
  graph:note("A GELU is spelt out with tanh, and each of its ops saves tensors. If the model runs it as one op or as a "
    .. "custom autograd.Function, the step needs less memory and time.")
end

---Makes the last op of such a function stand for all of it. No gradient then reaches the others.
---@param entry training.Entry
---@param makers training.Makers
function idioms.simplify(entry, makers)
  local computes, source = find(entry, makers)
  if not computes then return end
  entry.geometry = { computes = computes }
  entry.inputs = { source }
  entry.positions = { 1, source = 1 }
  entry.overwritten = nil
end

return idioms
