-- Tensor parallelism: the graph becomes one device's part of the model.
local apply = require("rewrites.parallel.apply")
local choose = require("rewrites.parallel.choose")
local name_list = require("rewrites.common.name_list")

local MOST_NAMES = 3 -- in a note

---@param plan parallel.Plan
---@return string
local function describe_layers(plan)
  local counts = { columns = 0, rows = 0 }
  for _, node in ipairs(plan.nodes) do
    local layer = plan.layers[node]
    if layer and layer.divided then counts[layer.divided] = counts[layer.divided] + 1 end
  end
  local text = "The figures are those of one of %d tensor-parallel devices. Layers split by columns: %d; by rows: %d."
  return text:format(plan.devices, counts.columns, counts.rows)
end

---An outer product, such as the angles of a rotary embedding, is not worth a mention.
---@param plan parallel.Plan
---@return string[] names of the ops with MACs that are not divided
---@return number share of the model's MACs that they have
local function find_replicated(plan)
  local names, whole_macs, all_macs = {}, 0.0, 0.0
  for _, node in ipairs(plan.nodes) do
    local macs = 1.0 * node.macs * node.runs
    all_macs = all_macs + macs
    if macs > 0 and not plan.splits[node] and (node.geometry or {}).k ~= 1 then
      whole_macs = whole_macs + macs
      table.insert(names, ("'%s'"):format(node.name))
    end
  end
  return names, whole_macs / all_macs
end

---@param plan parallel.Plan
---@return string?
local function describe_replicated(plan)
  local names, share = find_replicated(plan)
  if #names == 0 then return nil end
  local list = name_list(names, MOST_NAMES)
  local percent = share < 0.001 and "Under 0.1" or ("%.1f"):format(100 * share)
  local text = ("%s%% of the model's MACs are replicated on every device: %s."):format(percent, list)
  local obstacle = plan.obstacle
  if not obstacle then return text end
  local dims = table.concat(obstacle.inputs[1] and obstacle.inputs[1].shape or {}, ",")
  local place = ("'%s' (%s of [%s])"):format(obstacle.name, obstacle.type, dims)
  return ("%s A split into %d stops at %s."):format(text, plan.devices, place)
end

---@type opcost.RewriteFunction
return function(graph, params, ctx)
  local trains = ctx.stages.training
  local plan = choose(graph, params.tensor, { vocabulary = params.vocabulary, trains = trains })
  for _, note in ipairs { describe_layers(plan), describe_replicated(plan) } do graph:note(note) end
  apply(graph, plan, trains)
end
