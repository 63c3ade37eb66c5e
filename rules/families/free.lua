-- Ops that take no time: views, constants, arithmetic on shapes, and the shells of calls and loops.
local free = {}

local SHAPE_DTYPES = { int32 = true, int64 = true, bool = true }
local SHAPE_LENGTH = 16 -- elements: two pads for each of eight dims

---@param family string
---@return opcost.Work
local function idle(family)
  return { family = family, read = 0, written = 0, launches = 0 }
end

---@param tensors opcost.Tensor[]
---@param test fun(tensor: opcost.Tensor): boolean
---@return boolean
local function all(tensors, test)
  for i = 1, #tensors do
    local tensor = tensors[i]
    if not (test(tensor) or tensor.absent) then return false end
  end
  return true
end

---A handle has no bits, and its value is only its length.
---@param tensor opcost.Tensor
---@return boolean
local function has_value(tensor)
  return tensor.value ~= nil and tensor.bits > 0
end

---@param tensor opcost.Tensor
---@return boolean
local function could_be_shape(tensor)
  if not (SHAPE_DTYPES[tensor.dtype] and tensor.known) then return false end
  return tensor.rank <= 1 and tensor.elements <= SHAPE_LENGTH
end

---The op's results are known before the model runs, or it only combines short integer vectors.
---@param op opcost.Op
---@return boolean
function free.is_shape_arithmetic(op)
  local result = op:output(1)
  if result and not (could_be_shape(result) or has_value(result)) then return false end -- as for nearly every op
  local outputs = op.outputs
  if #outputs == 0 then return false end
  if all(outputs, has_value) then return true end
  return all(outputs, could_be_shape) and all(op.inputs, could_be_shape)
end

---An op that looks at shapes alone.
---@return opcost.Work
function free.shape()
  return idle("shape")
end

---Wraps a family's function so that it charges nothing for arithmetic on shapes.
---@generic F: function
---@param count F
---@return F
function free.on_shapes(count)
  return function(op, ...)
    if free.is_shape_arithmetic(op) then return free.shape() end
    return count(op, ...)
  end
end

---The outputs are the same memory as an input.
---@param op opcost.Op
---@param of (integer|integer[])? that input, or one for each output; the first by default
---@return opcost.Work
function free.view(op, of)
  local work = idle("view")
  if type(of) == "table" or op:input(of or 1) then work.alias = of or 1 end
  return work
end

---The cost rule of an op whose outputs are the same memory as its first input.
---@param op opcost.Op
---@return opcost.Work
function free.first_view(op) return free.view(op) end

---Each output is the same memory as the input in the same place.
---@param op opcost.Op
---@return opcost.Work
function free.views(op)
  local sources = {}
  for i = 1, math.min(#op.inputs, #op.outputs) do sources[i] = i end
  return free.view(op, sources)
end

---A view that matters in training: `stops_gradient`, or `idle_dropout` for a dropout that is switched off.
---@param op opcost.Op
---@param flag "stops_gradient"|"idle_dropout"
---@return opcost.Work
function free.flagged_view(op, flag)
  local work = free.view(op)
  work.geometry = { [flag] = true, operands = { source = op:input(1) } }
  return work
end

---The outputs exist before the run and stay after it.
---@param params integer? how many of their elements are model parameters
---@return opcost.Work
function free.constant(params)
  local work = idle("constant")
  work.persistent, work.params = true, params or 0
  return work
end

---A call, loop or branch, whose body is costed node by node; or bookkeeping on a handle.
---@return opcost.Work
function free.control()
  return idle("control")
end

return free
