-- Where a tensor's elements lie. That is as the file records, or contiguous if it records nothing, unless the tensor
-- has other strides as its `layout`, as in "64,1,8". A file's strides are those of the device that traced it, and a
-- GPU lays some results out differently.
local shapes = require("shapes.shapes")

local strides = {}

---The strides of a tensor without gaps whose dims lie in this order, outermost first.
---@param dims integer[]
---@param order integer[]? the dims' own order by default
---@return integer[]
function strides.dense(dims, order)
  local list = shapes.sub(dims)
  local step = 1
  for i = #dims, 1, -1 do
    local axis = order and order[i] or i
    list[axis] = step
    step = step * dims[axis]
  end
  return list
end

---@param tensor opcost.Tensor
---@return integer[] strides, integer[] dims
function strides.of(tensor)
  local dims, layout = tensor:dims(), tensor.layout
  if layout then
    local list = {}
    for stride in layout:gmatch("%d+") do list[#list + 1] = tonumber(stride) end
    if #list == #dims then return list, dims end
  end
  return tensor.strides or strides.dense(dims), dims
end

---Whether a tensor is not contiguous.
---@param tensor opcost.Tensor?
---@return boolean
function strides.is_strided(tensor)
  if not (tensor and (tensor.layout or tensor.strides)) then return false end
  local list, dims = strides.of(tensor)
  return not strides.same(dims, list, strides.dense(dims))
end

local ANY_ORDER = "any " -- starts a layout

---The `layout` of a result that a compiled kernel writes in whatever order its readers want. It counts as contiguous.
---@param result opcost.Tensor
---@return string
function strides.any_layout(result)
  if not result.known then return ANY_ORDER end
  return ANY_ORDER .. table.concat(strides.dense(result:dims()), ",")
end

---@param tensor opcost.Tensor
---@return boolean
function strides.has_any_layout(tensor)
  return tensor.layout ~= nil and tensor.layout:sub(1, #ANY_ORDER) == ANY_ORDER
end

---A tensor as the loops of rules/cuda take it.
---@param tensor opcost.Tensor
---@return cuda.View
function strides.view(tensor)
  local list, dims = strides.of(tensor)
  return { dims = dims, strides = list, element_bytes = tensor.bits / 8 }
end

---The same elements, with their dims listed in another order.
---@param view cuda.View
---@param order integer[]
---@return cuda.View
function strides.permuted(view, order)
  local permuted = { dims = {}, strides = {}, element_bytes = view.element_bytes }
  for i, axis in ipairs(order) do
    permuted.dims[i] = view.dims[axis]
    permuted.strides[i] = view.strides[axis]
  end
  return permuted
end

---A dim of 1 is never stepped along, so its stride does not count.
---@param dims integer[]
---@param a integer[]
---@param b integer[]
---@return boolean
function strides.same(dims, a, b)
  for i = 1, #dims do
    if a[i] ~= b[i] and dims[i] > 1 then return false end
  end
  return true
end

---The `layout` of a result that has these strides.
---@param result opcost.Tensor
---@param list integer[]
---@return string? # nil if it lies that way without one
function strides.layout(result, list)
  local dims = result:dims()
  if strides.same(dims, list, result.strides or strides.dense(dims)) then return nil end
  return table.concat(list, ",")
end

---The `layout` of a result without gaps whose dims lie in this order, outermost first.
---@param result opcost.Tensor
---@param order integer[]
---@return string?
function strides.dense_layout(result, order)
  return strides.layout(result, strides.dense(result:dims(), order))
end

---The axes from the longest stride to the shortest. Dims of 1 and expanded dims say nothing, and keep their place.
---@param dims integer[]
---@param list integer[]
---@return integer[]
function strides.order(dims, list)
  local axes, places = {}, {}
  for axis, dim in ipairs(dims) do
    axes[axis] = axis
    if dim > 1 and list[axis] > 0 then table.insert(places, axis) end
  end
  local sorted = shapes.sub(places)
  table.sort(sorted, function(a, b)
    if list[a] == list[b] then return a < b end
    return list[a] > list[b]
  end)
  for i, place in ipairs(places) do axes[place] = sorted[i] end
  return axes
end

---The strides under which the same memory has other dims, if there are any. Each new dim, from the last on, is cut from
---a run of evenly spaced elements, which takes in old dims until it is long enough.
---@param dims integer[]
---@param list integer[]
---@param target integer[] the new dims
---@return integer[]?
function strides.reshape(dims, list, target)
  local result = strides.dense(target)
  local old_axis = #dims
  local run_length, run_stride = 1, 1
  for new_axis = #target, 1, -1 do
    local dim = target[new_axis]
    while dim > 1 and run_length % dim ~= 0 do
      if old_axis == 0 then return nil end
      if dims[old_axis] > 1 then
        if run_length == 1 then run_stride = list[old_axis] end
        if list[old_axis] ~= run_stride * run_length then return nil end
        run_length = run_length * dims[old_axis]
      end
      old_axis = old_axis - 1
    end
    result[new_axis] = run_stride
    run_stride = run_stride * dim
    run_length = run_length // math.max(dim, 1)
  end
  return result
end

return strides
