-- The two ends of a language model. Each device looks up its own words, and scores its own words.
local cuts = require("rewrites.parallel.cuts")

local vocabulary = {}

---@param plan parallel.Plan
---@param node opcost.GraphNode
---@return integer # the elements of the table in which it looks up rows, if that has more rows than columns; else 0
local function table_size(plan, node)
  if node.family ~= "gather" then return 0 end
  local source, indices = node.source, node.operands.indices
  if not (source and indices and plan.weight_of(source)) then return 0 end
  if indices.weight or indices.value then return 0 end -- positions, and not words
  local rows, columns, more = table.unpack(cuts.dims(source))
  if more or node.geometry.row ~= columns or rows <= columns then return 0 end
  return rows * columns
end

---@param plan parallel.Plan
---@param tied table<opcost.GraphTensor, boolean> the weights of the last layers
---@return opcost.GraphNode[] # those in such a table, or else in the largest
local function find_lookups(plan, tied)
  local lookups, largest = {}, 1
  for _, node in ipairs(plan.nodes) do
    local size = table_size(plan, node)
    if size > 0 and tied[plan.weight_of(node.operands.source)] then size = math.maxinteger end
    if size > largest then lookups, largest = {}, size end
    if size == largest and not plan.splits[node] then table.insert(lookups, node) end
  end
  return lookups
end

---A last layer is one that widens its input, and that no layer follows.
---@param plan parallel.Plan
---@param block parallel.Block that has no exits
---@param tied table<opcost.GraphTensor, boolean> gets their weights
---@param trains boolean a loss works on each device's part of the scores, so they are not gathered
local function divide_last_layers(plan, block, tied, trains)
  for _, node in ipairs(block.nodes) do
    local layer = plan.layers[node]
    if layer and not node.owner and plan:divide_columns(layer, node.geometry.k + 1) then
      plan.heads[node] = true
      tied[layer.weight] = true
    end
    if trains then plan:follow_inputs(node) end
  end
end

---@param plan parallel.Plan
---@param trains boolean
---@return opcost.GraphNode[] lookups that now ask for a part of their table
function vocabulary.divide(plan, trains)
  local tied = {}
  for _, block in ipairs(plan.blocks) do
    if #block.exits == 0 then divide_last_layers(plan, block, tied, trains) end
  end
  local lookups = find_lookups(plan, tied)
  for _, node in ipairs(lookups) do
    local source = node.source --[[@as opcost.GraphTensor]]
    plan.splits[node] = { [source] = { cuts.padded(cuts.dims(source)[1], plan.devices) } }
  end
  return lookups
end

---A table that another op needs whole is looked up whole.
---@param plan parallel.Plan
---@param lookups opcost.GraphNode[]
function vocabulary.confirm(plan, lookups)
  for _, node in ipairs(lookups) do
    if plan:split_of(node.operands.source) then
      plan.partial[node] = true
    else
      plan.splits[node] = nil
    end
  end
end

return vocabulary
