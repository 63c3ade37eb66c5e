-- How a tensor is divided among devices.
local ceil_divide = require("shapes.dims").ceil_divide
local product = require("shapes.dims").product

local cuts = {}

cuts.COLUMNS, cuts.ROWS = 1, 2 -- the dims of packed weights

---One divided dim. Seen as [outer, parts, rest], it is divided along `parts`: fused QKV has an `outer` of 3.
---@class parallel.Cut
---@field size integer of the dim on one device
---@field outer? integer nil if the dim is divided unevenly, or piece by piece
---@field piece? integer the length of the part of the dim that a slice takes, and that alone is divided

---@alias parallel.Split table<integer, parallel.Cut> by dim

local known_dims = setmetatable({}, { __mode = "k" }) -- by tensor, since each of its fields is a call into C

---The dims of a whole tensor, or of what a variable holds, as they are counted. Do not change the result.
---@param tensor opcost.GraphTensor
---@return integer[]
function cuts.dims(tensor)
  if known_dims[tensor] then return known_dims[tensor] end
  local held = tensor.holds
  local held_shape = held and held[1] and held[1].shape
  local dims = held_shape or tensor.assumed_shape or {}
  for axis, dim in ipairs(dims) do dims[axis] = math.max(dim, 1) end
  known_dims[tensor] = dims
  return dims
end

---One device's shape, in which a dim that is not divided is -1.
---@param tensor opcost.GraphTensor
---@param split parallel.Split
---@return integer[]
function cuts.local_shape(tensor, split)
  local shape = {}
  for axis in ipairs(cuts.dims(tensor)) do shape[axis] = split[axis] and split[axis].size or -1 end
  return shape
end

---@param a parallel.Split
---@param b parallel.Split
---@return boolean
function cuts.same(a, b)
  for axis, cut in next, a do
    if not b[axis] or b[axis].size ~= cut.size then return false end
  end
  for axis in next, b do
    if not a[axis] then return false end
  end
  return true
end

---@param dim integer
---@param parts integer
---@return parallel.Cut?
function cuts.even(dim, parts)
  if dim % parts ~= 0 then return nil end
  return { size = dim // parts, outer = 1 }
end

local ALIGNMENT = 8 -- elements: the matrix units want rows of 16 bytes

---A dim that does not divide is padded.
---@param dim integer
---@param parts integer
---@return parallel.Cut
function cuts.padded(dim, parts)
  local blocks = ceil_divide(dim, parts * ALIGNMENT)
  return cuts.even(dim, parts) or { size = math.min(blocks * ALIGNMENT, dim) }
end

---The same share of a longer or a shorter dim.
---@param cut parallel.Cut
---@param from integer the dim that it divides
---@param to integer
---@return parallel.Cut?
function cuts.scaled(cut, from, to)
  if to * cut.size % from ~= 0 then return nil end
  return { size = to * cut.size // from, outer = cut.outer and math.max(cut.outer * to // from, 1) }
end

---The groups that a device's heads belong to. With fewer groups than devices, several devices hold the same one.
---@param cut parallel.Cut
---@param heads integer the dim that it divides
---@param groups integer
---@return parallel.Cut?
function cuts.grouped(cut, heads, groups)
  local per_group = heads // groups
  if per_group > cut.size and per_group % cut.size == 0 then return { size = 1, outer = 1 } end
  return cuts.scaled(cut, heads, groups)
end

---Gives the packed weights of a product, and their scales, the same share as one of its other dims has.
---@param splits parallel.Splits to add to
---@param node opcost.GraphNode
---@param axis integer `cuts.COLUMNS` or `cuts.ROWS`; a flat tensor has only one dim
---@param cut parallel.Cut
---@param dim integer that it divides
---@return boolean
function cuts.divide_packed(splits, node, axis, cut, dim)
  local operands = node.operands
  for _, input in ipairs(node.inputs) do
    local dims = cuts.dims(input)
    local stays_whole = #dims == 0 or input == operands.source or (axis == cuts.ROWS and input == operands.bias)
    if not stays_whole then
      local own = math.min(axis, #dims)
      local share = cuts.scaled(cut, dim, dims[own])
      if not share then return false end
      splits[input] = { [own] = share }
    end
  end
  return true
end

---Adds the cut of another piece of the same dim.
---@param cut parallel.Cut
---@param other parallel.Cut
---@param dim integer
---@return parallel.Cut? # nil if the pieces overlap
function cuts.join_pieces(cut, other, dim)
  local piece = cut.piece + other.piece
  if piece > dim then return nil end
  return { size = cut.size + other.size - dim, piece = piece }
end

---@param split parallel.Split
---@param dims integer[]
---@param axis integer
---@param cut parallel.Cut
local function add_cut(split, dims, axis, cut)
  local before = split[axis]
  if not before then
    split[axis] = cut
    return
  end
  local outer = before.outer and cut.outer and math.min(before.outer, cut.outer)
  split[axis] = { size = before.size * cut.size // dims[axis], outer = outer }
end

---An uneven cut can follow a reshape only into a dim that holds all of its own.
---@param split parallel.Split of the new dims
---@param dims integer[] the new ones
---@param cut parallel.Cut
---@param before integer the product of the old dims before its own
---@param dim integer its own
---@return boolean
local function place_uneven(split, dims, cut, before, dim)
  local start = 1
  for axis, size in ipairs(dims) do
    if before % start == 0 and start * size % (before * dim) == 0 then
      add_cut(split, dims, axis, { size = size // dim * cut.size })
      return true
    end
    start = start * size
  end
  return false
end

---The parts may run over several of the new dims, as eight do over two groups of four heads.
---@param split parallel.Split of the new dims
---@param dims integer[] the new ones
---@param before integer how many times the parts repeat
---@param parts integer
---@return boolean
local function place_even(split, dims, before, parts)
  local start = 1
  for axis, size in ipairs(dims) do
    local stop = start * size
    if stop > before then
      local room = stop // before
      local taken = math.min(room, parts)
      local is_aligned = before % start == 0 and stop % before == 0
      if not is_aligned or math.max(room, parts) % taken ~= 0 then return false end
      add_cut(split, dims, axis, { size = size // taken, outer = before // start })
      before, parts = before * taken, parts // taken
      if parts == 1 then return true end
    end
    start = stop
  end
  return false
end

---The split of the same elements under other dims.
---@param split parallel.Split
---@param from integer[]
---@param to integer[]
---@return parallel.Split?
function cuts.reshaped(split, from, to)
  if product(from) ~= product(to) then return nil end
  local result = {}
  for axis, cut in next, split do
    local before, dim = product(from, 1, axis - 1), from[axis]
    local placed
    if cut.outer then
      placed = place_even(result, to, before * cut.outer, dim // cut.size)
    else
      placed = place_uneven(result, to, cut, before, dim)
    end
    if not placed then return nil end
  end
  return result
end

return cuts
