-- The shapes that come of rearranging a tensor. Axes are as models count them: from 0, or negative.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local shapes = require("shapes.shapes")

local layout = {}

---@param tensors opcost.Tensor[]
---@param axis integer
---@param ctx opcost.Context? learns that the other dims are equal
---@return shapes.Shape
function layout.concat(tensors, axis, ctx)
  local first, position -- the first shape whose rank is known, and the place of the axis in it
  local shared -- the other dims
  local length = 0
  for _, tensor in ipairs(tensors) do
    local shape = tensor.shape
    local dim = -1
    if shape then
      first = first or shape
      position = shapes.axis(axis, #first)
      local others = shapes.with(shape, position, -1)
      if #shape ~= #first or not shapes.compatible(shared, others) then
        fail("cannot join %s and %s along axis %d", first, shape, axis)
      end
      shared = shapes.merge(shared, others, ctx)
      dim = shape[position]
    end
    length = dims.add(length, dim)
  end
  return shapes.with(shared, position, length)
end

---@param shape shapes.Shape
---@param permutation integer[]? by default, the axes in reverse
---@return shapes.Shape
function layout.transpose(shape, permutation)
  if not shape then return shapes.filled(permutation and #permutation) end
  if permutation and #permutation ~= #shape then
    fail("a permutation of %d axes does not fit %s", #permutation, shape)
  end
  local result, seen = {}, {}
  for i = 1, #shape do
    local position = #shape + 1 - i
    if permutation then position = shapes.axis(permutation[i], #shape) end
    if seen[position] then fail("the permutation names axis %d twice", position - 1) end
    seen[position] = true
    result[i] = shape[position]
  end
  return result
end

---@param shape integer[]
---@return shapes.Shape # nil if a dim is unknown, since that may be 1
local function without_ones(shape)
  local result = {}
  for _, dim in ipairs(shape) do
    if dim < 0 then return nil end
    if dim ~= 1 then result[#result + 1] = dim end
  end
  return result
end

---@param shape shapes.Shape
---@param axes integer[]? by default, every dim of 1
---@return shapes.Shape
function layout.squeeze(shape, axes)
  if not shape then return nil end
  if not axes then return without_ones(shape) end
  local chosen = shapes.axis_set(axes, #shape)
  local result = {}
  for i, dim in ipairs(shape) do
    if not chosen[i] then
      result[#result + 1] = dim
    elseif dims.conflict(dim, 1) then
      fail("cannot squeeze axis %d of %s", i - 1, shape)
    end
  end
  return result
end

---Inserts a dim at each of the axes, which count in the result.
---@param shape shapes.Shape
---@param axes integer[]
---@param dim integer? 1 by default
---@return shapes.Shape
function layout.unsqueeze(shape, axes, dim)
  if not shape then return nil end
  local result = shapes.filled(#shape + #axes, dim or 1) ---@cast result -nil
  local chosen = shapes.axis_set(axes, #result)
  local taken = 0
  for i = 1, #result do
    if not chosen[i] then
      taken = taken + 1
      result[i] = shape[taken]
    end
  end
  if taken ~= #shape then fail("an axis to insert into %s is named twice", shape) end
  return result
end

---@param shape shapes.Shape
---@param axes integer[]? by default, all
---@param keep boolean reduced dims stay, as 1
---@return shapes.Shape
function layout.reduce(shape, axes, keep)
  if not (axes or keep) then return {} end
  if not shape then return nil end
  if not axes then return shapes.filled(#shape, 1) end
  local chosen = shapes.axis_set(axes, #shape)
  local result = {}
  for i, dim in ipairs(shape) do
    if not chosen[i] then
      result[#result + 1] = dim
    elseif keep then
      result[#result + 1] = 1
    end
  end
  return result
end

---A reduction along axes that are not known, though their number may be.
---@param shape shapes.Shape
---@param count integer?
---@param keep boolean
---@return shapes.Shape
function layout.reduce_somewhere(shape, count, keep)
  if not shape then return nil end
  if keep then return shapes.relax(shape, shapes.filled(#shape, 1)) end
  return shapes.filled(count and #shape - count)
end

---@param shape shapes.Shape
---@param repeats shapes.Shape
---@return shapes.Shape
function layout.tile(shape, repeats)
  local either = shape or repeats
  if not (shape and repeats) then return shapes.filled(either and #either) end
  if #repeats ~= #shape then fail("cannot tile %s by %s", shape, repeats) end
  local result = {}
  for i, dim in ipairs(shape) do
    result[i] = dims.multiply(dim, repeats[i])
  end
  return result
end

---@param shape shapes.Shape
---@param indices shapes.Shape
---@param axis integer
---@param batch_dims integer? leading dims that the indices share with the table
---@return shapes.Shape
function layout.gather(shape, indices, axis, batch_dims)
  if not (shape and indices) then return nil end
  local position = shapes.axis(axis, #shape)
  local before = shapes.sub(shape, 1, position - 1)
  local picked = shapes.sub(indices, (batch_dims or 0) + 1)
  local after = shapes.sub(shape, position + 1)
  return shapes.join(before, picked, after)
end

---A gather whose indices end in a dim of coordinates.
---@param shape shapes.Shape
---@param indices shapes.Shape
---@param batch_dims integer
---@return shapes.Shape
function layout.gather_nd(shape, indices, batch_dims)
  shapes.at_least(indices, 1, "indices")
  if not (shape and indices) or indices[#indices] < 0 then return nil end
  local depth = indices[#indices]
  if batch_dims < 0 or depth > #shape - batch_dims then fail("indices %s do not fit %s", indices, shape) end
  return shapes.join(shapes.sub(indices, 1, #indices - 1), shapes.sub(shape, batch_dims + depth + 1))
end

return layout
