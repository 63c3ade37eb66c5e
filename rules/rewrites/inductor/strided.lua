-- Which axis of each result has its elements adjacent in memory. A loop follows the order of the data that it reads, so
-- a reduction along any other axis is strided.
local product = require("shapes.dims").product

local IMAGE_RANK = 4
local CHANNELS = 2 -- the axis of a planar image

---How many elements follow an axis, in the order of the dims.
---@param dims integer[]
---@param axis integer
---@return integer
local function elements_after(dims, axis) return product(dims, axis + 1) end

---@param op inductor.Op a view
---@param from integer[] the dims of its source
---@param to integer[] those of its result
---@param axis integer of the source
---@return integer? # the same axis of the result
local function axis_in_view(op, from, to, axis)
  local perm = op.geometry.perm
  local is_reshape = op.family == "view" or op.geometry.kind == "reshape"
  if not (perm or is_reshape) then return axis + #to - #from end -- a slice or a broadcast
  for i, dim in ipairs(to) do
    if perm then
      if perm[i] == axis then return i end
    elseif dim > 1 and elements_after(to, i) == elements_after(from, axis) then
      return i
    end
  end
  return nil
end

---@param op inductor.Op
---@return opcost.GraphTensor? # the first of those with the most elements
local function main_source(op)
  local main = op.sources[1]
  for _, source in ipairs(op.sources) do
    if source.elements > main.elements then main = source end
  end
  return main
end

---@param op inductor.Op
---@param result opcost.GraphTensor
---@param axes table<opcost.GraphTensor, integer>
---@return integer?
local function adjacent_axis(op, result, axes)
  if op.channels_last then return CHANNELS end
  local source = main_source(op)
  if op.form == "extern" or not (source and source.known and result.known) then return nil end
  local axis = axes[source] or source.rank
  if op.form == "view" then return axis_in_view(op, source.shape, result.shape, axis) end
  local is_image = result.rank >= IMAGE_RANK and axis == CHANNELS
  if op.geometry.kind == "concat" and not is_image then return nil end -- it keeps no other order
  if source.rank == result.rank then return axis end
  return nil
end

---Sets `strided` in each op that reduces.
---@param ops inductor.Op[]
return function(ops)
  local axes = {} -- by tensor; the last axis by default
  for _, op in ipairs(ops) do
    if op.form == "reduction" or op.form == "rescaling" then
      local source = op.node.source --[[@as opcost.GraphTensor]]
      local after = axes[source] and elements_after(source.shape, axes[source]) or 1
      op.strided = op.geometry.inner ~= after
    end
    for _, result in ipairs(op.node.outputs) do
      if result.known then axes[result] = adjacent_axis(op, result, axes) end
    end
  end
end
