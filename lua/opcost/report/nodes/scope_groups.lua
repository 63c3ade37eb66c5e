-- Adds nodes up by their scopes, cut to some depth.
local module_tree = require("opcost.report.nodes.module_tree")
local scopes = require("opcost.report.nodes.scopes")

---@param figures opcost.Figures
---@param indices integer[]
---@param depth integer
---@return opcost.ListedGroup[]
local function by_scope(figures, indices, depth)
  local names, own_scopes = figures.column.name, figures.column.scope
  local keys = {}
  for _, i in ipairs(indices) do keys[i] = scopes.cut(names[i], own_scopes[i], depth) end
  local groups, classes = figures:groups(keys, indices), figures.report:modules()
  for _, group in ipairs(groups) do group.class = classes[group.name == scopes.TOP_LEVEL and "" or group.name] end
  return groups
end

---@param figures opcost.Figures
---@param indices integer[]
---@param depth integer
---@return opcost.ListedGroup[]
local function by_folded_scope(figures, indices, depth)
  local paths, modules = {}, {}
  module_tree.walk(module_tree.of(figures, indices, depth, true), function(module, path)
    if path == "" then path = scopes.TOP_LEVEL end
    modules[path] = module
    for _, scope in ipairs(module.scopes) do paths[scope] = path end
  end)
  local own_scopes, keys = figures.column.scope, {}
  for _, i in ipairs(indices) do keys[i] = paths[own_scopes[i] or ""] end
  local groups = figures:groups(keys, indices)
  for _, group in ipairs(groups) do
    group.class = modules[group.name].class
    group.repeats = modules[group.name].repeats
  end
  return groups
end

---@param figures opcost.Figures
---@param indices integer[]
---@param choice opcost.Choice
---@return opcost.ListedGroup[] # in order of first appearance
return function(figures, indices, choice)
  local group_by = choice.fold and by_folded_scope or by_scope
  return group_by(figures, indices, choice.depth or 1)
end
