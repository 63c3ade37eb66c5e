-- The two ends of a language model. Each device looks up its own words, and scores its own words.
local cuts = require("rewrites.parallel.cuts")
local demand = require("rewrites.parallel.demand")

local vocabulary = {}

local ALIGNMENT = 8 -- words: the matrix units want rows of 16 bytes

---A vocabulary that does not divide is padded.
---@param words integer
---@param devices integer
---@return parallel.Cut
local function padded(words, devices)
  local blocks = -(-words // (devices * ALIGNMENT))
  return cuts.even(words, devices) or { size = math.min(blocks * ALIGNMENT, words) }
end

---Divides a layer by columns if it widens its input.
---@param plan parallel.Plan
---@param layer parallel.Layer
local function divide_head(plan, layer)
  local node = layer.node
  local result = node.outputs[1]
  local dims = cuts.dims(result)
  if layer.divided or node.owner or (dims[#dims] or 0) <= node.geometry.k then return end
  local splits = demand(node, { [result] = { [#dims] = padded(dims[#dims], plan.devices) } })
  if not splits or splits[layer.input] then return end
  plan.splits[node], plan.heads[node], layer.divided = splits, true, "columns"
end

---@param plan parallel.Plan
---@param node opcost.GraphNode
---@return integer # the elements of the table in which it looks up rows, if that has more rows than columns; else 0
local function table_size(plan, node)
  if node.family ~= "gather" then return 0 end
  local source, indices = node.operands.source, node.operands.indices
  if not (source and indices and plan.weight_of(source)) or indices.weight or indices.value then return 0 end
  local rows, columns, more = table.unpack(cuts.dims(source))
  if more or node.geometry.row ~= columns or rows <= columns then return 0 end
  return rows * columns
end

---@param plan parallel.Plan
---@return opcost.GraphNode[] # those in the largest table
local function find_lookups(plan)
  local lookups, largest = {}, 1
  for _, node in ipairs(plan.nodes) do
    local size = table_size(plan, node)
    if size > largest then lookups, largest = {}, size end
    if size == largest and not plan.splits[node] then table.insert(lookups, node) end
  end
  return lookups
end

---@param plan parallel.Plan
---@param trains boolean a loss works on each device's part of the scores, so they are not gathered
---@return opcost.GraphNode[] lookups that now ask for a part of their table
function vocabulary.divide(plan, trains)
  for _, block in ipairs(plan.blocks) do
    for _, node in ipairs(#block.exits == 0 and block.nodes or {}) do
      if plan.layers[node] then divide_head(plan, plan.layers[node]) end
      if trains then plan:follow_inputs(node) end
    end
  end
  local lookups = find_lookups(plan)
  for _, node in ipairs(lookups) do
    local source = node.operands.source
    plan.splits[node] = { [source] = { padded(cuts.dims(source)[1], plan.devices) } }
  end
  return lookups
end

---A table that another op needs whole is looked up whole.
---@param plan parallel.Plan
---@param lookups opcost.GraphNode[]
function vocabulary.confirm(plan, lookups)
  for _, node in ipairs(lookups) do
    if plan:split_of(node.operands.source) then plan.partial[node] = true else plan.splits[node] = nil end
  end
end

return vocabulary
