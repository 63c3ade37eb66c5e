-- What an op needs of its operands to compute one device's part of its result, by family.
local Demand = require("rewrites.parallel.demand")
local copies = require("rewrites.parallel.operands.copies")
local cuts = require("rewrites.parallel.cuts")
local labels_of = require("rewrites.parallel.labels")
local product = require("shapes.dims").product
local shapes = require("shapes.shapes")

---@type table<string, parallel.Rule>
local FAMILIES = {}

FAMILIES.attention = require("rewrites.parallel.operands.attention")
FAMILIES.constant = copies.fill

function FAMILIES.copy(demand, operands)
  local rule = copies[demand.geometry.kind]
  return rule ~= nil and rule(demand, operands)
end

function FAMILIES.elementwise(demand, operands)
  local source = operands.source
  if not source then return true end
  local inputs = demand.geometry.computes == "cast" and { source } or operands
  for _, input in ipairs(inputs) do demand:match(input, demand:from_end(input)) end
  local axis, dim = demand:from_end(source), demand.dims[demand.axis]
  local own = cuts.dims(source)[axis] or 1
  if own == 1 or own == dim then return true end
  return own % dim == 0 and demand:put(source, axis, cuts.scaled(demand.cut, dim, own)) -- a gate and its values
end

-- Each row is computed apart, so any dim but the reduced ones may be cut.
function FAMILIES.softmax(demand, operands)
  local geometry, source = demand.geometry, operands.source
  local is_outer_dim = (geometry.outer or geometry.rows) % product(demand.dims, 1, demand.axis) == 0
  if is_outer_dim and demand:match_leading(source) then return true end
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
    if demand.axis ~= #demand.dims then return false end
    return cuts.divide_packed(demand.splits, demand.node, cuts.COLUMNS, demand.cut, demand.dims[demand.axis])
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
  local cut = of_source[demand.axis]
  if cut and cut.piece then return true end -- a split's other results take other pieces
  for _, other in ipairs(demand.outputs) do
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

  local demand = Demand.new(node, splits)
  for _, result in ipairs(outputs) do
    for axis, cut in next, results[result] or {} do
      demand.dims, demand.axis, demand.cut = cuts.dims(result), axis, cut
      if not pass_on(demand, rule, results) then return nil end
    end
  end
  return splits
end
