-- Where a tensor's elements lie. A view or a channels-last result has its strides as its `layout`, as in "64,1,8";
-- a contiguous tensor has none.
local strides = {}

---The strides of a tensor without gaps whose dims lie in this order, outermost first.
---@param dims integer[]
---@param order integer[]? the dims' own order by default
---@return integer[]
function strides.dense(dims, order)
  local list = {}
  for axis = 1, #dims do list[axis] = 0 end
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
  local dims = tensor:dims()
  local list = {}
  for stride in (tensor.layout or ""):gmatch("%d+") do list[#list + 1] = tonumber(stride) end
  if #list ~= #dims then list = strides.dense(dims) end
  return list, dims
end

---A tensor as the loops of rules/cuda take it.
---@param tensor opcost.Tensor
---@return cuda.View
function strides.view(tensor)
  local list, dims = strides.of(tensor)
  return { dims = dims, strides = list, element_bytes = tensor.bits / 8 }
end

---The `layout` of a tensor. A dim of 1 is never stepped along, so its stride does not count.
---@param dims integer[]
---@param list integer[]
---@return string? # nil if it is contiguous
function strides.layout(dims, list)
  local step = 1
  for i = #dims, 1, -1 do
    if dims[i] > 1 and list[i] ~= step then return table.concat(list, ",") end
    step = step * dims[i]
  end
  return nil
end

---The `layout` of a tensor without gaps whose dims lie in this order, outermost first.
---@param dims integer[]
---@param order integer[]
---@return string?
function strides.dense_layout(dims, order)
  return strides.layout(dims, strides.dense(dims, order))
end

---The axes from the longest stride to the shortest. Dims of 1 and expanded dims keep their place at the front.
---@param dims integer[]
---@param list integer[]
---@return integer[]
function strides.order(dims, list)
  local axes, keys = {}, {}
  for axis, dim in ipairs(dims) do
    local stepped_along = dim > 1 and list[axis] > 0
    axes[axis] = axis
    keys[axis] = stepped_along and list[axis] or math.huge
  end
  table.sort(axes, function(a, b)
    if keys[a] == keys[b] then return a < b end
    return keys[a] > keys[b]
  end)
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
