-- What an op needs of its operands to compute one device's part of its result, by family.
local cuts = require("rewrites.parallel.cuts")
local labels_of = require("rewrites.parallel.labels")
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
function Demand:is_within(count) return count % cuts.span(self.dims, self.axis, #self.dims) == 0 end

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

---@alias parallel.Rule fun(demand: parallel.Demand, operands: table): boolean

---@type table<string, parallel.Rule>
local COPIES = {}

function COPIES.fill() return true end

function COPIES.transpose(demand, operands) return demand:match(operands.source, demand.geometry.perm[demand.axis]) end

function COPIES.expand(demand, operands)
  local source_axes = demand.geometry.source_axes
  demand:match(operands.source, source_axes and source_axes[demand.axis] or demand:from_end(operands.source))
  return true
end

function COPIES.slice(demand, operands)
  local source_axes = demand.geometry.source_axes
  if source_axes then return demand:cut_piece(operands.source, source_axes[demand.axis]) end
  return demand:from_end(operands.source) == demand.axis and demand:cut_piece(operands.source, demand.axis)
end

function COPIES.split(demand, operands)
  return demand:cut_piece(operands.source, demand:around_axis(operands.source))
end

function COPIES.concat(demand)
  for _, part in ipairs(demand.node.inputs) do
    local dims = cuts.dims(part)
    local is_part = #dims > 0 and #dims + 1 >= #demand.dims and part.elements > 0 -- and not an axis
    if is_part then
      local axis = demand:around_axis(part)
      if not axis then return false end
      if not demand:put(part, axis, cuts.scaled(demand.cut, demand.dims[demand.axis], dims[axis])) then return false end
    end
  end
  return true
end

function COPIES.pad(demand, operands) return demand:match(operands.source, demand.axis) end
COPIES.reverse = COPIES.pad

-- Repeating key and value heads is one of these.
function COPIES.tile(demand, operands)
  local source, dim = operands.source, demand.dims[demand.axis]
  local own = demand:from_end(source) == demand.axis and cuts.dims(source)[demand.axis]
  if not own or dim % own ~= 0 then return false end
  return own == 1 or demand:put(source, demand.axis, cuts.grouped(demand.cut, dim, own))
end
COPIES.rearrange = COPIES.tile

---@type table<string, parallel.Rule>
local FAMILIES = {}

FAMILIES.constant = COPIES.fill

function FAMILIES.copy(demand, operands)
  local rule = COPIES[demand.geometry.kind]
  return rule ~= nil and rule(demand, operands)
end

function FAMILIES.elementwise(demand, operands)
  local source = operands.source
  if not source then return true end
  for _, input in ipairs(demand.geometry.computes == "cast" and { source } or operands) do
    demand:match(input, demand:from_end(input))
  end
  local axis, dim = demand:from_end(source), demand.dims[demand.axis]
  local own = cuts.dims(source)[axis] or 1
  if own == 1 or own == dim then return true end
  return own % dim == 0 and demand:put(source, axis, cuts.scaled(demand.cut, dim, own)) -- a gate and its values
end

-- Each row is computed apart, so any dim but the reduced ones may be cut.
function FAMILIES.softmax(demand, operands)
  local geometry, source = demand.geometry, operands.source
  local outer = geometry.outer or geometry.rows
  if outer % cuts.span(demand.dims, 1, demand.axis) == 0 and demand:match_leading(source) then return true end
  return demand:is_within(geometry.inner or 1) and demand:match(source, demand:from_end(source))
end
FAMILIES.normalization = FAMILIES.softmax
FAMILIES.reduction = FAMILIES.softmax
FAMILIES.scan = FAMILIES.softmax
FAMILIES.sort = FAMILIES.softmax

function FAMILIES.gather(demand, operands)
  local source, along = operands.source, demand.geometry.axis
  if not source then return false end
  if demand:is_within(demand.geometry.row) then return demand:match(source, demand:from_end(source)) end
  if along and shapes.axis(along, #cuts.dims(source)) == demand.axis then return false end
  if operands.indices and operands.indices.rank == #demand.dims then demand:match_leading(operands.indices) end
  return demand:match_leading(source)
end

function FAMILIES.scatter(demand, operands)
  local updates = operands.updates
  if updates and updates.elements > 1 and not demand:match(updates, demand:from_end(updates)) then return false end
  return demand:match(operands.source, demand.axis)
end

function FAMILIES.product(demand, operands)
  if demand.geometry.size_attributes then
    local is_columns = demand.axis == #demand.dims
    return is_columns and cuts.divide_packed(demand.splits, demand.node, 1, demand.cut, demand.dims[demand.axis])
  end
  local labels = labels_of(demand.node)
  if not labels then return false end
  for _, role in ipairs { "source", "weights" } do
    for axis, label in ipairs(labels[role]) do
      if label == labels.result[demand.axis] then demand:match(operands[role], axis) end
    end
  end
  for _, input in ipairs(demand.node.inputs) do -- a bias, or scales
    if input ~= operands.source and input ~= operands.weights then demand:match(input, demand:from_end(input)) end
  end
  return true
end

---Cuts the masks, the biases and the caches, whose heads come before their last two dims.
---@param demand parallel.Demand
---@param tensors opcost.GraphTensor[]
---@param kept table<integer, integer> by a count of heads: how many of them a device has
local function cut_heads(demand, tensors, kept)
  for _, tensor in ipairs(tensors) do
    local dims = cuts.dims(tensor)
    local axis = #dims - 2
    local size = #dims >= 4 and not demand.splits[tensor] and kept[dims[axis]]
    if size and size < dims[axis] then demand:put(tensor, axis, { size = size, outer = 1 }) end
  end
end

---The heads lie side by side in the last dim, and attributes count them.
---@param demand parallel.Demand
---@param operands table
---@return boolean
local function cut_joined_heads(demand, operands)
  local geometry = demand.geometry
  local heads, kv_heads = geometry.heads, geometry.kv_heads
  local own = cuts.scaled(demand.cut, demand.dims[demand.axis], heads)
  local own_kv = own and cuts.grouped(own, heads, kv_heads)
  if not (own and own_kv and own.outer == 1 and geometry.head_attributes) then return false end

  local function cut_last(tensor, count, kept)
    local dims = tensor and cuts.dims(tensor) or {}
    if #dims ~= #demand.dims or kept == count then return end
    demand:put(tensor, #dims, { size = dims[#dims] // count * kept, outer = count % kept == 0 and 1 or nil })
  end
  if operands.key then
    cut_last(operands.query, heads, own.size)
  else
    cut_last(operands.query, heads + 2 * kv_heads, own.size + 2 * own_kv.size)
  end
  cut_last(operands.key, kv_heads, own_kv.size)
  cut_last(operands.value, kv_heads, own_kv.size)
  local kept = { [heads] = own.size, [kv_heads] = own_kv.size }
  cut_heads(demand, demand.node.inputs, kept)
  cut_heads(demand, demand.outputs, kept)
  return demand.splits[operands.query] ~= nil
end

function FAMILIES.attention(demand, operands)
  local axis, heads = demand.axis, demand.dims[demand.axis]
  if demand.geometry.projection_macs > 0 then return false end
  if axis == #demand.dims then return cut_joined_heads(demand, operands) end
  if not (operands.key and operands.value and demand:match(operands.query, axis)) then return false end
  local groups = cuts.dims(operands.key)[axis] or 1
  local cut = heads % groups == 0 and cuts.grouped(demand.cut, heads, groups)
  if not cut then return false end
  if groups > 1 then
    demand:put(operands.key, axis, cut)
    demand:put(operands.value, axis, cut)
  end
  if operands.mask and #demand.dims - axis == 2 then demand:match(operands.mask, demand:from_end(operands.mask)) end
  local kept = { [heads] = demand.cut.size, [groups] = cut.size }
  cut_heads(demand, demand.node.inputs, kept)
  cut_heads(demand, demand.outputs, kept)
  return true
end

local RESHAPES = { reshape = true, contiguous = true, copy = true }

---@param node opcost.GraphNode
---@return opcost.GraphTensor? # the input whose elements are the result's, in the same order
local function reshaped_input(node)
  local family = node.family
  if family == "view" or family == "control" then return node.viewed end
  if family == "copy" and RESHAPES[node.kind] then return node.source end
end

---Hands one cut of a result to the op's rule, and then to its other results, such as a dropout's mask.
---@param demand parallel.Demand
---@param rule parallel.Rule
---@param results parallel.Splits
---@return boolean
local function pass_on(demand, rule, results)
  local operands = demand.node.operands
  if not rule(demand, operands) then return false end
  local of_source = demand.splits[operands.source] or {}
  local is_piece = of_source[demand.axis] and of_source[demand.axis].piece
  for _, other in ipairs(is_piece and {} or demand.outputs) do
    if not results[other] then demand:match_leading(other) end
  end
  return true
end

---@param node opcost.GraphNode
---@param results parallel.Splits of one or more outputs
---@return parallel.Splits? # those, with the splits of its inputs and other outputs; nil if it cannot be divided so
return function(node, results)
  local outputs, splits = node.outputs, {}
  local source, rule = reshaped_input(node), FAMILIES[node.family]
  if not (source or rule) or #node.inner > 0 then return nil end
  for position, result in ipairs(outputs) do
    if results[result] and position > 1 and node.kind ~= "split" then return nil end
    splits[result] = results[result]
  end
  if source then
    splits[source] = cuts.reshaped(splits[outputs[1]], cuts.dims(outputs[1]), cuts.dims(source))
    return splits[source] and splits
  end

  local demand = setmetatable({ node = node, geometry = node.geometry, outputs = outputs, splits = splits }, Demand)
  for _, result in ipairs(outputs) do
    for axis, cut in next, results[result] or {} do
      demand.dims, demand.axis, demand.cut = cuts.dims(result), axis, cut
      if not pass_on(demand, rule, results) then return nil end
    end
  end
  return splits
end
