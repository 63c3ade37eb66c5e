-- The demand for one device's part of an op's result, with the ways in which the rules of operands/ pass it on.
local cuts = require("rewrites.parallel.cuts")
local product = require("shapes.dims").product
local shapes = require("shapes.shapes")

---@alias parallel.Splits table<opcost.GraphTensor, parallel.Split> of one op's inputs and outputs; the others are whole

---One cut of an op's result, on its way to the operands.
---@class parallel.Demand
---@field node opcost.GraphNode
---@field geometry table
---@field outputs opcost.GraphTensor[]
---@field splits parallel.Splits
---@field dims integer[] of the result
---@field axis integer
---@field cut parallel.Cut
local Demand = {}
Demand.__index = Demand

---The caller sets `dims`, `axis` and `cut` for each cut in turn.
---@param node opcost.GraphNode
---@param splits parallel.Splits to add to
---@return parallel.Demand
function Demand.new(node, splits)
  return setmetatable({ node = node, geometry = node.geometry, outputs = node.outputs, splits = splits }, Demand)
end

---Gives a dim of one of the op's tensors a cut.
---@param tensor opcost.GraphTensor
---@param axis integer
---@param cut parallel.Cut?
---@return boolean # there is such a cut
function Demand:put(tensor, axis, cut)
  if not cut then return false end
  local split = self.splits[tensor] or {}
  if cut.piece and split[axis] then cut = cuts.join_pieces(split[axis], cut, cuts.dims(tensor)[axis]) end
  split[axis] = cut
  self.splits[tensor] = split
  return cut ~= nil
end

---Cuts a dim of an operand if it is as long as the result's.
---@param tensor opcost.GraphTensor?
---@param axis integer?
---@return boolean
function Demand:match(tensor, axis)
  if not tensor or cuts.dims(tensor)[axis] ~= self.dims[self.axis] then return false end
  return self:put(tensor, axis --[[@as integer]], self.cut)
end

---@param tensor opcost.GraphTensor
---@return integer # the operand's dim that is as far from its last as the cut one is from the result's
function Demand:from_end(tensor) return self.axis + #cuts.dims(tensor) - #self.dims end

---Cuts an operand that has the result's dims up to the cut one.
---@param tensor opcost.GraphTensor?
---@return boolean
function Demand:match_leading(tensor)
  local dims = tensor and cuts.dims(tensor) or {}
  for axis = 1, self.axis - 1 do
    if dims[axis] ~= self.dims[axis] then return false end
  end
  return self:match(tensor, self.axis)
end

---@param count integer elements
---@return boolean # the cut dim lies within the last `count` elements of the result
function Demand:is_within(count) return count % product(self.dims, self.axis) == 0 end

---A slice that takes a part of the cut dim leaves the rest of it to other slices.
---@param source opcost.GraphTensor
---@param axis integer?
---@return boolean
function Demand:cut_piece(source, axis)
  local whole, piece = cuts.dims(source)[axis], self.dims[self.axis]
  if not (axis and whole) then return false end
  if whole == piece then return self:put(source, axis, self.cut) end
  return self:put(source, axis, { size = whole - piece + self.cut.size, piece = piece })
end

---The dim of a tensor that has one dim more or fewer than the result, at the op's `axis`.
---@param tensor opcost.GraphTensor
---@return integer? # nil if it lacks the cut dim
function Demand:around_axis(tensor)
  local rank = #cuts.dims(tensor)
  local along = shapes.axis(self.geometry.axis or 0, math.max(rank, #self.dims))
  if rank == #self.dims or self.axis < along then return self.axis end
  if rank < #self.dims and self.axis == along then return nil end
  return self:from_end(tensor)
end

---Cuts the operands that the demand reaches, and returns whether the op can be divided so.
---@alias parallel.Rule fun(demand: parallel.Demand, operands: table): boolean

return Demand
