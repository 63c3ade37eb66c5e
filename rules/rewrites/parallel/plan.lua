-- How each op and tensor is divided, and the two ways in which that spreads: back from readers, and on from inputs.
local cuts = require("rewrites.parallel.cuts")
local operand_splits = require("rewrites.parallel.operands")

---@class parallel.Plan: parallel.Structure
---@field devices integer
---@field splits table<opcost.GraphNode, parallel.Splits> what each op reads and writes
---@field partial table<opcost.GraphNode, boolean> its result must be summed over the devices
---@field heads table<opcost.GraphNode, boolean> last layers, whose results are gathered
---@field sources table<opcost.GraphTensor, parallel.Split> of weights and inputs, which no op writes
---@field obstacle? opcost.GraphNode the first op that kept a layer whole
local Plan = {}
Plan.__index = Plan

---@param structure parallel.Structure
---@param devices integer
---@return parallel.Plan
function Plan.new(structure, devices)
  local plan = setmetatable(structure, Plan) --[[@as parallel.Plan]]
  plan.devices = devices
  plan.splits, plan.partial, plan.heads, plan.sources = {}, {}, {}, {}
  return plan
end

---@param tensor opcost.GraphTensor
---@return parallel.Split? # as it is written
function Plan:split_of(tensor)
  local splits = self.splits[tensor.producer]
  return splits and splits[tensor] or self.sources[tensor]
end

---@param node opcost.GraphNode
---@param tensor opcost.GraphTensor
---@return boolean
function Plan:reads_data(node, tensor)
  for _, input in ipairs(self.reads[node]) do
    if input == tensor then return true end
  end
  return false
end

---@param node opcost.GraphNode
---@return boolean
local function is_slice(node) return node.family == "copy" and node.kind == "slice" end

---@param tensor opcost.GraphTensor
---@return boolean
local function leaves_body(tensor)
  if not tensor.is_output then return false end
  local producer = tensor.producer
  return producer ~= nil and producer.owner ~= nil
end

---@param split parallel.Split
---@return integer? # the dim that is divided piece by piece
local function pieced_axis(split)
  for axis, cut in next, split do
    if cut.piece then return axis end
  end
end

---@param split parallel.Split? of the readers so far
---@param other parallel.Split
---@param tensor opcost.GraphTensor
---@return parallel.Split? # one that serves both readers
local function merge(split, other, tensor)
  if not split then return other end
  local axis = pieced_axis(split)
  if not axis or axis ~= pieced_axis(other) then return cuts.same(split, other) and split or nil end
  local merged = {}
  for own, cut in next, split do merged[own] = cut end
  merged[axis] = cuts.join_pieces(split[axis], other[axis], cuts.dims(tensor)[axis])
  return merged[axis] and merged
end

---The split that all the readers of a tensor ask for.
---@param tensor opcost.GraphTensor
---@param deciding? table<opcost.GraphNode, boolean> the readers whose demand counts; all of them by default
---@return parallel.Split?
function Plan:agreed(tensor, deciding)
  local agreed, whole_slices = nil, {}
  for _, reader in ipairs(tensor.consumers) do
    local wanted = self.splits[reader] and self.splits[reader][tensor]
    if wanted then
      agreed = merge(agreed, wanted, tensor)
      if not agreed then return nil end
    elseif (not deciding or deciding[reader]) and self:reads_data(reader, tensor) then
      if not is_slice(reader) then return nil end
      table.insert(whole_slices, reader)
    end
  end
  if not agreed or leaves_body(tensor) then return nil end
  if #whole_slices > 0 and not pieced_axis(agreed) then return nil end
  -- Every device has such a piece, as it has the one key head of a fused QKV.
  for _, reader in ipairs(whole_slices) do self.splits[reader] = { [tensor] = agreed } end
  return agreed
end

---Divides an op as its readers ask, if it can be.
---@param node opcost.GraphNode
---@param deciding? table<opcost.GraphNode, boolean>
---@return boolean # false if they ask for what it cannot do
function Plan:follow_demand(node, deciding)
  local results
  for _, output in ipairs(node.outputs) do
    local split = not output.absent and self:agreed(output, deciding)
    if split then
      results = results or {}
      results[output] = split
    end
  end
  if not results then return true end
  local splits = operand_splits(node, results)
  if not splits then return false end
  local layer = self.layers[node]
  if layer and (layer.divided or splits[layer.input]) then return false end -- the demand ends at a layer
  self.splits[node] = splits
  return true
end

---Divides a layer by columns although its readers want them all, so that its result must be gathered.
---@param layer parallel.Layer
---@param least number of columns; a narrower layer is not worth it
---@return boolean
function Plan:divide_columns(layer, least)
  local result = layer.node.outputs[1]
  local dims = cuts.dims(result)
  if layer.divided or (dims[#dims] or 0) < least then return false end
  local by_columns = { [#dims] = cuts.padded(dims[#dims], self.devices) }
  local splits = operand_splits(layer.node, { [result] = by_columns })
  if not splits or splits[layer.input] then return false end
  self.splits[layer.node], layer.divided = splits, "columns"
  return true
end

---The splits that an op's result might have, given that of an input.
---@param input opcost.GraphTensor
---@param split parallel.Split? nil if the input is whole
---@param result opcost.GraphTensor
---@return parallel.Split[]
local function candidates(input, split, result)
  if not split then return {} end
  local from, to = cuts.dims(input), cuts.dims(result)
  local list = { cuts.reshaped(split, from, to) }
  local axis, cut = next(split)
  for own, dim in ipairs(to) do
    if dim == from[axis] then table.insert(list, { [own] = cut }) end
  end
  return list
end

---@param node opcost.GraphNode
---@param splits parallel.Splits
---@return boolean # it would read each divided input as that is written
function Plan:fits_inputs(node, splits)
  for _, input in ipairs(self.reads[node]) do
    local written = self:split_of(input)
    if written and not (splits[input] and cuts.same(written, splits[input])) then return false end
  end
  return true
end

---Divides an op that nothing makes demands of, such as a cast of a returned cache, as its inputs are divided.
---@param node opcost.GraphNode
function Plan:follow_inputs(node)
  if self.splits[node] or self.layers[node] then return end
  local result = node:output(1)
  if not result or leaves_body(result) then return end
  for _, input in ipairs(self.reads[node]) do
    for _, candidate in ipairs(candidates(input, self:split_of(input), result)) do
      local splits = operand_splits(node, { [result] = candidate })
      if splits and self:fits_inputs(node, splits) then
        self.splits[node] = splits
        return
      end
    end
  end
end

return Plan
