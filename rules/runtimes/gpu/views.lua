-- Transposes, slices, splits and expansions only change strides. A view is copied where a kernel cannot take it, or
-- where no strides can express a reshape of it.
local kernels = require("cuda.kernels")
local loops = require("cuda.loops")
local roles = require("families.roles")
local shapes = require("shapes.shapes")
local strides = require("runtimes.gpu.strides")

local views = {}

---The kernel that makes a view contiguous.
---@param card cuda.Card
---@param view cuda.View
---@return cuda.Kernel
local function copy_kernel(card, view)
  local elements = 1.0
  for _, dim in ipairs(view.dims) do elements = elements * dim end
  local kernel
  if not strides.same(view.dims, view.strides, strides.dense(view.dims)) then
    kernel = loops.strided(card, { elements = elements, element_bytes = view.element_bytes })
    loops.add_uncoalesced(card, kernel, view)
  else
    kernel = loops.vectorized(card, elements, 0)
  end
  local bytes = elements * view.element_bytes
  return kernels.moving(kernel, "contiguous copy", bytes, bytes)
end

---Copies an operand first if it is a view, for a kernel that takes only contiguous ones.
---@param call gpu.Call
---@param tensor opcost.Tensor?
function views.make_contiguous(call, tensor)
  if not (tensor and strides.is_strided(tensor)) then return end
  call:before(copy_kernel(call.card, strides.view(tensor)))
  call:scratch(tensor.bytes)
end

---Copies an operand first unless it lies without gaps, with its dims in this order.
---@param call gpu.Call
---@param tensor opcost.Tensor
---@param order integer[] outermost first
function views.reorder(call, tensor, order)
  if strides.has_any_layout(tensor) then return end
  local view = strides.permuted(strides.view(tensor), order)
  if strides.same(view.dims, view.strides, strides.dense(view.dims)) then return end
  call:before(copy_kernel(call.card, view))
  call:scratch(tensor.bytes)
end

---Makes a contiguous copy of a tensor the op's main kernel.
---@param call gpu.Call
---@param tensor opcost.Tensor
function views.copy(call, tensor)
  call:main(copy_kernel(call.card, strides.view(tensor)))
end

---Makes a copy of the source the op's main kernel. Either it or the result may be strided.
---@param call gpu.Call
function views.copy_to_result(call)
  local source, target = strides.view(call.operands.source), strides.view(call.result)
  local same_rank = #source.dims == #target.dims
  local view = { dims = {}, strides = {}, element_bytes = source.element_bytes } -- the source, in the result's order
  for i, axis in ipairs(strides.order(target.dims, target.strides)) do
    local is_broadcast = not same_rank or source.dims[axis] ~= target.dims[axis]
    view.dims[i] = target.dims[axis]
    view.strides[i] = is_broadcast and 0 or source.strides[axis]
  end
  call:main(copy_kernel(call.card, view))
end

---@param list integer[]
---@param axis integer a model's axis
---@return integer[]
local function without_axis(list, axis)
  local rest = shapes.sub(list)
  table.remove(rest, axis % math.max(#list, 1) + 1)
  return rest
end

---By kind of copy: the strides of a result with these dims, or nil if it cannot be a view.
---@type table<string, fun(source: cuda.View, dims: integer[], geometry: table, result: opcost.Tensor): integer[]?>
local RESULT_STRIDES = {}

function RESULT_STRIDES.transpose(source, _, geometry)
  local result = {}
  for i, axis in ipairs(geometry.perm) do result[i] = source.strides[axis] end
  if #result ~= #source.dims then return nil end
  return result
end

function RESULT_STRIDES.split(source, dims, geometry)
  if #dims == #source.dims then return source.strides end
  local unstacks = #dims == #source.dims - 1 and geometry.axis
  if unstacks then return without_axis(source.strides, geometry.axis) end
  return nil
end

function RESULT_STRIDES.slice(source, dims, geometry)
  local steps, source_axes = geometry.steps or {}, geometry.source_axes
  if not source_axes and #dims ~= #source.dims then return nil end
  local result = {}
  for i, dim in ipairs(dims) do
    local axis = source_axes and source_axes[i] or i
    local stride = source.strides[axis] or 0 -- a new dim has none
    local step = steps[axis] or 1
    if step < 0 then return nil end -- PyTorch has no view that runs backwards
    result[i] = dim > 1 and stride * step or stride
  end
  return result
end

function RESULT_STRIDES.expand(source, dims)
  local added = #dims - #source.dims
  local result = {}
  for i, dim in ipairs(dims) do
    local repeated = source.dims[i - added] ~= dim
    result[i] = repeated and 0 or source.strides[i - added]
  end
  return result
end

function RESULT_STRIDES.reshape(source, dims)
  return strides.reshape(source.dims, source.strides, dims)
end

function RESULT_STRIDES.contiguous(source, dims, _, result)
  if strides.same(dims, source.strides, result.strides or strides.dense(dims)) then return source.strides end
  return nil
end

---@param call gpu.Call
---@param layouts table<integer, string?> by output
local function become_view(call, layouts)
  local work = call.work
  work.alias = call.operands.source.position
  work.layout = layouts
  work.launches, work.read, work.written = 0, 0, 0
end

---Undoes a view: the op reads so many bytes and writes its outputs.
---@param work opcost.Work
---@param read number|table|nil as in `work.read`
---@param launches integer
local function become_copy(work, read, launches)
  work.alias, work.written = nil, nil
  work.read = read
  work.launches = launches
end

---An op record has no consumer to take a view, so it is costed as the copies that make its results contiguous.
---@param call gpu.Call
---@param first cuda.View its first result
local function copy_record(call, first)
  local work = call.work
  local read = work.alias and call.operands.source.bytes or work.read
  become_copy(work, read, #call.op.outputs)
  call:main(copy_kernel(call.card, first))
end

---Makes an op of the copy family a view, where strides can express it.
---@param call gpu.Call
---@return boolean done
function views.try_instead_of_copy(call)
  local result_strides = RESULT_STRIDES[call.geometry.kind]
  if not (result_strides and call.operands.source) then return false end
  local source = strides.view(call.operands.source)
  local layouts = {}
  for i, output in ipairs(call.op.outputs) do
    local dims = output:dims()
    local list = result_strides(source, dims, call.geometry, output)
    if not list then return false end
    if call.op.is_record then
      copy_record(call, { dims = dims, strides = list, element_bytes = source.element_bytes })
      return true
    end
    layouts[i] = strides.layout(output, list)
  end
  become_view(call, layouts)
  return true
end

---A gather at one fixed index is how an exporter spells `x[:, 0]`, which only drops a dim.
---@param call gpu.Call
---@return boolean done
function views.try_instead_of_gather(call)
  local source, indices, axis = call.operands.source, call.operands.indices, call.geometry.axis
  local one_fixed_index = indices and indices.rank == 0 and indices.value
  local is_input = source and source.rank and source.position -- and not what a handle holds
  if call.op.is_record or not (axis and one_fixed_index and is_input) then return false end
  call.work.compute_ns = 0
  become_view(call, { strides.layout(call.result, without_axis(strides.of(source), axis)) })
  return true
end

---An op of the view family, such as a reshape, passes its source's layout on or copies it.
---@param call gpu.Call
function views.reshape(call)
  local source = roles.viewed(call.op, call.work)
  if not (source and source.layout and call.result) then return end
  local list, dims = strides.of(source)
  local new_list = strides.reshape(dims, list, call.result:dims())
  if new_list then
    call.work.layout = { strides.layout(call.result, new_list) }
  elseif not source.weight then
    become_copy(call.work, source.bytes, 1)
    views.copy(call, source)
  end
end

return views
