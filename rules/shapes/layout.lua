-- The shapes that come of rearranging a tensor. Axes are as models count them: from 0, or negative.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local shapes = require("shapes.shapes")

local layout = {}

---Merges the dims of a part of a concatenation into the result's, but for the one along which they are joined.
---@param joined integer[] changed in place
---@param part integer[]
---@param position integer of that dim
---@param ctx opcost.Context?
---@return boolean fits
local function merge_other_dims(joined, part, position, ctx)
  if #part ~= #joined then return false end
  for i = 1, #part do
    if i ~= position and part[i] ~= joined[i] then
      if dims.conflict(joined[i], part[i]) then return false end
      joined[i] = dims.merge(joined[i], part[i], ctx)
    end
  end
  return true
end

---@param tensors opcost.Tensor[]
---@param axis integer
---@param ctx opcost.Context? learns that the other dims are equal
---@return shapes.Shape
function layout.concat(tensors, axis, ctx)
  local first, position -- the first shape whose rank is known, and the place of the axis in it
  local joined
  local length = 0
  for i = 1, #tensors do
    local shape = tensors[i].shape
    if shape and not first then
      first, joined = shape, shapes.sub(shape)
      position = shapes.axis(axis, #shape)
    elseif shape and not merge_other_dims(joined, shape, position, ctx) then
      fail("cannot join %s and %s along axis %d", first, shape, axis)
    end
    length = dims.add(length, shape and shape[position] or -1)
  end
  if joined then joined[position] = length end
  return joined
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
