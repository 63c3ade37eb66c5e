-- Elementwise ops: at the speed of memory on contiguous operands, and of index arithmetic on broadcast or strided ones.
local Call = require("runtimes.gpu.call")
local loops = require("cuda.loops")
local per_element = require("runtimes.common.per_element")
local primitives = require("families.primitives")
local strides = require("runtimes.gpu.strides")

local rules = require("opcost.rules").new {}

local FIXED_POWER_WEIGHT = 2 * primitives.multiply -- a cube; PyTorch has kernels for the usual fixed exponents

---How the operands of the result's size lie in memory.
---@class gpu.Arrangement
---@field full opcost.Tensor[] those operands
---@field order integer[] of the result's dims, outermost first
---@field mixed boolean one of them is not laid out like the result

---@param call gpu.Call
---@return boolean # whether an operand of the result's size is a view
local function has_full_view(call)
  local operands = call.operands
  for i = 1, #operands do
    local operand = operands[i]
    if (operand.layout or operand.strides) and operand.elements == call.geometry.elements then return true end
  end
  return false
end

---The result is laid out like the first operand of its own size.
---@param call gpu.Call
---@return gpu.Arrangement? # nil if none of them is a view
local function arrangement_of(call)
  if not has_full_view(call) then return nil end
  local full = {}
  for _, operand in ipairs(call.operands) do
    if operand.elements == call.geometry.elements then table.insert(full, operand) end
  end

  local first = strides.view(full[1])
  local order = strides.order(first.dims, first.strides)
  local dense = strides.dense(first.dims, order)
  local mixed = false
  for _, operand in ipairs(full) do
    local list, dims = strides.of(operand)
    if #dims ~= #order or not strides.same(dims, list, dense) then mixed = true end
  end
  return { full = full, order = order, mixed = mixed }
end

---@param call gpu.Call
---@return number operations for each element
local function weight_of(call)
  local weight, exponent = call.geometry.weight, call.operands.exponent
  local has_scalar_exponent = exponent and exponent.known and exponent.elements == 1
  if has_scalar_exponent or call.geometry.fixed_exponent then return math.min(weight, FIXED_POWER_WEIGHT) end
  return weight
end

---Of all casts, only the narrowing of float32 to 16 bits has a kernel of its own.
---@param call gpu.Call
---@return boolean
local function is_slow_cast(call)
  local source, result = call.operands.source, call.result --[[@as opcost.Tensor]]
  if call.geometry.computes ~= "cast" or not source or source.dtype == result.dtype then return false end
  return not (source.dtype == "float32" and result.bits == 16)
end

---A scalar is passed by value, except to a select, which reads it from the device like any other tensor.
---@param geometry table
---@return boolean
local function broadcasts(geometry)
  if geometry.broadcast > 0 then return true end
  return geometry.computes == "select" and geometry.scalars > 0
end

---@param call gpu.Call
---@param arrangement gpu.Arrangement?
---@return cuda.Kernel
local function choose_loop(call, arrangement)
  local card, geometry = call.card, call.geometry
  local kernel
  if is_slow_cast(call) then
    kernel = loops.cast(card, geometry.elements)
  elseif broadcasts(geometry) or (arrangement and arrangement.mixed) then
    kernel = loops.strided(card, {
      elements = geometry.elements,
      element_bytes = call.result.bits / 8,
      operands = geometry.full + geometry.broadcast,
      weight = weight_of(call),
    })
  else
    return loops.vectorized(card, geometry.elements, weight_of(call))
  end
  if not arrangement then return kernel end
  local order = arrangement.order
  for _, operand in ipairs(arrangement.full) do
    if operand.rank == #order then loops.add_uncoalesced(card, kernel, strides.view(operand), order) end
  end
  return kernel
end

local elementwise = Call.rule(function(call)
  local result = call.result
  if not result then -- an update of a list of tensors, in place
    call:main(loops.vectorized(call.card, call.geometry.elements, call.geometry.weight))
    return
  end
  local arrangement = arrangement_of(call)
  call:main(choose_loop(call, arrangement))
  if arrangement and #arrangement.order == result.rank and result.elements == call.geometry.elements then
    call.work.layout = strides.dense_layout(result, arrangement.order)
  end
end)

rules:family("elementwise", elementwise)
rules:per_element(per_element(elementwise))

return rules
