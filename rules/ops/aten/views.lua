-- Views, and the ops that are views unless the recorded strides show that they copy.
-- A transpose, slice, split or expansion is in the copy family all the same, whose geometry says where its elements go.
local arguments = require("ops.aten.common.arguments")
local copy = require("families.copy")
local counters = require("ops.aten.common.counters")
local forms = require("ops.aten.common.forms")
local free = require("families.free")
local functions = require("families.functions")
local operands = require("families.operands")
local shapes = require("shapes.shapes")

local rules = require("opcost.rules").new { dialect = "aten" }
local define, names = forms.define, forms.names
local input, output = arguments.input, arguments.output

rules:cost(define([[
  view view_as _unsafe_view _reshape_alias unflatten squeeze(_) unsqueeze(_) alias lift lift_fresh
  lift_fresh_copy resolve_conj resolve_neg conj _conj _neg_view positive requires_grad_ resize_ resize_as_ prims:view_of
]], free.first_view))
rules:cost(define("detach(_)", function(op) return free.flagged_view(op, "stops_gradient") end))
rules:cost(define("atleast_1d atleast_2d atleast_3d", free.views))

rules:shape(names("alias detach(_) lift_fresh_copy to"), counters.copied)

---@param cost fun(op: opcost.Op): opcost.Work of the copy family
---@return fun(op: opcost.Op): opcost.Work
local function viewing(cost)
  return function(op)
    local work = cost(op)
    if work.family ~= "copy" then return free.view(op) end -- arithmetic on shapes
    return copy.as_view(work)
  end
end

---A transpose.
---@param reorder fun(axes: integer[], op: opcost.Op): integer[] gets the axes in their order, and may change the list
---@return fun(op: opcost.Op): opcost.Work
local function transposing(reorder)
  return viewing(function(op)
    local axes = {}
    for i = 1, input(op, 1).rank or 0 do axes[i] = i - 1 end
    if #axes > 1 then axes = reorder(axes, op) end
    return copy.transpose(op, axes)
  end)
end

---@param axes integer[]
---@param first integer
---@param second integer
---@return integer[]
local function swap(axes, first, second)
  local i, j = shapes.axis(first, #axes), shapes.axis(second, #axes)
  axes[i], axes[j] = axes[j], axes[i]
  return axes
end

rules:cost(define("permute", transposing(function(axes, op) return arguments.integers(op, "dims") or axes end)))
rules:cost(define("t(_) mT mH adjoint matrix_H", transposing(function(axes) return swap(axes, -2, -1) end)))
rules:cost(define("numpy_T", viewing(copy.transpose)))

rules:cost(define("transpose(_) swapdims(_) swapaxes(_)", transposing(function(axes, op)
  local first = arguments.integer(op, "dim0", op.attrs.axis0 or 0)
  local second = arguments.integer(op, "dim1", op.attrs.axis1 or 0)
  return swap(axes, first, second)
end)))

rules:cost(define("movedim moveaxis", transposing(function(axes, op)
  local sources = arguments.integers(op, "source") or {}
  local destinations = arguments.integers(op, "destination") or {}
  local order, is_moved = {}, {}
  for i, source in ipairs(sources) do
    local axis = shapes.axis(source, #axes) - 1
    order[shapes.axis(destinations[i] or source, #axes)] = axis
    is_moved[axis] = true
  end
  local place = 1
  for _, axis in ipairs(axes) do
    while order[place] do place = place + 1 end
    if not is_moved[axis] then order[place] = axis end
  end
  return order
end)))

---Which of the first input's dims the argument `dim` names.
---@param op opcost.Op
---@return integer position, integer rank
local function dim_of(op)
  local rank = #operands.dims(input(op, 1), 1)
  return shapes.axis(arguments.integer(op, "dim", 0), rank), rank
end

rules:cost(define("slice narrow", viewing(function(op)
  local position, rank = dim_of(op)
  local steps = operands.ones(rank)
  steps[position] = arguments.integer(op, "step", 1)
  return copy.slice(op, { steps = steps })
end)))

rules:cost(define("select", viewing(function(op)
  local position, rank = dim_of(op)
  local source_axes = {}
  for axis = 1, rank do source_axes[axis] = axis end
  table.remove(source_axes, position)
  return copy.slice(op, { source_axes = source_axes })
end)))

---@param axis integer? the argument `dim` by default
---@return fun(op: opcost.Op): opcost.Work
local function splitting(axis)
  return viewing(function(op)
    local along = math.min(axis or arguments.integer(op, "dim", 0), #operands.dims(input(op, 1), 1) - 1)
    return copy.along(op, "split", along, #op.outputs)
  end)
end

rules:cost(define([[
  split split_with_sizes chunk tensor_split unbind unsafe_split unsafe_split_with_sizes unsafe_chunk
]], splitting()))
rules:cost(define("vsplit", splitting(0)))
rules:cost(define("hsplit", splitting(1)))
rules:cost(define("dsplit", splitting(2)))

rules:cost(define("expand expand_as broadcast_to", viewing(function(op) return copy.whole(op, "expand") end)))
rules:cost(define("broadcast_tensors meshgrid", free.views))

rules:cost(define([[
  as_strided(_) unfold diagonal linalg_diagonal view_as_real view_as_complex real imag prims:broadcast_in_dim
]], viewing(function(op) return copy.whole(op, "rearrange") end)))

-- A copy is contiguous, and so is a view of a contiguous tensor; but no view of any other tensor is.
rules:cost(define("reshape reshape_as flatten ravel", function(op)
  local source = input(op, 1)
  if not source.strides or output(op).strides then return free.view(op) end
  return copy.whole(arguments.only(op, { source }), "reshape")
end))

---Whether the result lies in memory as the first input does.
---@param op opcost.Op
---@return boolean
local function keeps_strides(op)
  local source = input(op, 1)
  local before, after = source.strides, output(op).strides
  if not (before and after) then return before == after end
  for axis, dim in ipairs(source.shape or {}) do
    if dim ~= 1 and before[axis] ~= after[axis] then return false end
  end
  return true
end

-- The file does not say which device an input is on, so a move between devices is not seen.
rules:cost(define("contiguous to type_as", function(op)
  local source = input(op, 1)
  local from_source = arguments.only(op, { source })
  local work
  if source.dtype ~= output(op).dtype then
    work = functions.work(from_source, "cast")
  elseif op.attrs.copy then
    work = copy.whole(from_source, "copy")
  elseif keeps_strides(op) then
    return free.view(op)
  else
    work = copy.whole(from_source, "contiguous")
  end
  work.read = work.read or { source.bytes, 0 } -- a second input gives only its dtype
  return work
end))

return rules
