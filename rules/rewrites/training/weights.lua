-- Which weights are trained.
local Patterns = require("rewrites.common.patterns")
local likely_constants = require("rewrites.training.constants")
local stored = require("rewrites.common.stored")
local types = require("rewrites.training.types")

---@class training.Weights
---@field trained table<opcost.GraphTensor, boolean>
---@field is_weight fun(tensor: opcost.GraphTensor): boolean trained or not; or a view, a slice or a cast of one

---@param weight opcost.GraphTensor
---@param patterns rewrites.Patterns
---@return boolean # its name matches, or the scope of a node that reads it
local function is_named(weight, patterns)
  local named = patterns:match(weight.name) ~= nil
  for _, reader in ipairs(weight.consumers) do
    if patterns:match(reader.scope) then named = true end
  end
  return named
end

---A file in which every weight is frozen was exported for inference, and says nothing of training.
---@param graph opcost.EditableGraph
---@param weights opcost.GraphTensor[]
---@return table<opcost.GraphTensor, boolean>
local function frozen_in_file(graph, weights)
  local frozen, count = {}, 0
  for _, weight in ipairs(weights) do
    if weight.no_gradient then
      frozen[weight] = true
      count = count + 1
    end
  end
  if count == 0 or count == #weights then return {} end
  graph:note(("The file has requires_grad off for %d of %d weights, which are not trained."):format(count, #weights))
  return frozen
end

---@param graph opcost.EditableGraph
---@param nodes opcost.GraphNode[]
---@param inputs opcost.GraphTensor[] the inputs that are weights. If there are any, all that is stored is constant
---@param params table
---@return training.Weights
return function(graph, nodes, inputs, params)
  local frozen, only = Patterns.parse("frozen", params.frozen), Patterns.parse("only", params.only)
  local weights, constants = inputs, {}
  if not inputs[1] then weights, constants = graph:parameters(), likely_constants(graph, nodes) end
  local left_out = only and {} or frozen_in_file(graph, weights)
  local trained, all = {}, {}
  for _, weight in ipairs(weights) do
    all[weight] = true
    if frozen and is_named(weight, frozen) then left_out[weight] = true end
    if only and not is_named(weight, only) then left_out[weight] = true end
    if not types.is_float(weight) then
      graph:note("Weights that are stored as integers are not trained.")
    elseif not (left_out[weight] or constants[weight]) then
      trained[weight] = true
    end
  end
  if frozen then frozen:check_used() end
  if only then only:check_used() end
  local find_stored = stored.finder(graph, inputs[1] ~= nil)
  return { trained = trained, is_weight = function(tensor) return all[find_stored(tensor)] == true end }
end
