-- Where a tensor's elements lie. A view or a channels-last result has its strides as its `layout`, as in "64,1,8";
-- a contiguous tensor has none.
local strides = {}

---The strides of a tensor without gaps whose dims lie in this order, outermost first.
---@param dims integer[]
---@param order integer[]? the dims' own order by default
---@return integer[]
function strides.dense(dims, order)
  local list, step = {}, 1
  for i = 1, #dims do list[i] = 0 end
  for i = #dims, 1, -1 do
    local axis = order and order[i] or i
    list[axis], step = step, step * dims[axis]
  end
  return list
end

---@param tensor opcost.Tensor
---@return integer[] strides, integer[] dims
function strides.of(tensor)
  local dims, list = tensor:dims(), {}
  for stride in (tensor.layout or ""):gmatch("%d+") do list[#list + 1] = tonumber(stride) end
  return #list == #dims and list or strides.dense(dims), dims
end

---The `layout` of a tensor. A dim of 1 is never stepped along, so its stride does not count.
---@param dims integer[]
---@param list integer[]
---@return string?
function strides.layout(dims, list)
  local step = 1
  for i = #dims, 1, -1 do
    if dims[i] > 1 and list[i] ~= step then return table.concat(list, ",") end
    step = step * dims[i]
  end
  return nil
end

---The axes from the longest stride to the shortest. Dims of 1 and expanded dims keep their place at the front.
---@param dims integer[]
---@param list integer[]
---@return integer[]
function strides.order(dims, list)
  local axes, keys = {}, {}
  for i, dim in ipairs(dims) do axes[i], keys[i] = i, dim > 1 and list[i] > 0 and list[i] or math.huge end
  table.sort(axes, function(a, b) return keys[a] > keys[b] or keys[a] == keys[b] and a < b end)
  return axes
end

---The strides under which the same memory has other dims, if there are any.
---@param dims integer[]
---@param list integer[]
---@param target integer[]
---@return integer[]?
function strides.reshape(dims, list, target)
  local result, from = strides.dense(target), #dims
  local left, step = 1, 1 -- of the evenly spaced run that the next target dim is cut from
  for to = #target, 1, -1 do
    while target[to] > 1 and left % target[to] ~= 0 do
      if from == 0 then return nil end
      if dims[from] > 1 then
        if left == 1 then step = list[from] elseif list[from] ~= step * left then return nil end
        left = left * dims[from]
      end
      from = from - 1
    end
    result[to], step, left = step, step * target[to], left // math.max(target[to], 1)
  end
  return result
end

---@param image opcost.Tensor?
---@return boolean
function strides.has_channels_last(image)
  if not (image and image.layout) then return false end
  local list, dims = strides.of(image)
  return #dims > 3 and dims[2] > 1 and list[2] == 1
end

---Whether an image op finds the channels of its first input adjacent in memory.
---@param op opcost.Op
---@param geometry table
---@return boolean
function strides.channels_last(op, geometry)
  return geometry.channels_last or op.attrs["record.layout"] == "NHWC" or strides.has_channels_last(op:input(1))
end

---The layout of an image op's result: channels stay last where the input's layout has put them there.
---@param op opcost.Op
---@return string?
function strides.follow_channels(op)
  local y = op:output(1)
  if not (y and strides.has_channels_last(op:input(1))) then return nil end
  local dims, order = y:dims(), { 1 }
  if #dims < 4 then return nil end
  for axis = 3, #dims do order[axis - 1] = axis end
  order[#dims] = 2
  return strides.layout(dims, strides.dense(dims, order))
end

return strides
