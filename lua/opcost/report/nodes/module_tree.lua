-- A model's tree of modules, made from its nodes' scopes, with repeated blocks folded into one.
local scopes = require("opcost.report.nodes.scopes")

local module_tree = {}

local DEEPEST = 32 -- levels; what lies deeper counts with the last of them
local SUMS = { "nodes", "spent", "ops", "macs", "params", "param_bytes", "output_bytes", "traffic_bytes" }

-- The fewest equal siblings that are folded. Pairs such as bn1 and bn2 are more often different layers than a stack.
local FEWEST_ITEMS, FEWEST_NAMED = 2, 3
local PARAMS_TOLERANCE = 0.01 -- of the larger count

---Its figures are sums over all the nodes within it, and over all its repeats.
---@class opcost.Module
---@field name string its part of the path; "" for the root
---@field separator string what joins its name to its parent's path
---@field class? string
---@field folds integer the siblings that it stands for
---@field repeats integer the modules that it stands for, with those in folded ancestors
---@field scopes string[] of the nodes that are in it and in none of its children
---@field children opcost.Module[] in running order
---@field by_name table<string, opcost.Module> its children
---@field inaccurate boolean
---@field [string] integer

---@param name string
---@param separator string
---@param class? string
---@return opcost.Module
local function new_module(name, separator, class)
  local module = {
    name = name, separator = separator, class = class, folds = 1, repeats = 1,
    scopes = {}, children = {}, by_name = {}, inaccurate = false,
  }
  for _, field in ipairs(SUMS) do module[field] = 0 end
  return module
end

---@param module opcost.Module
---@param part opcost.Module|opcost.ListedGroup
local function add_sums(module, part)
  for _, field in ipairs(SUMS) do module[field] = module[field] + part[field] end
  module.inaccurate = module.inaccurate or part.inaccurate
end

---@param parent opcost.Module
---@param child opcost.Module
local function adopt(parent, child)
  parent.by_name[child.name] = child
  table.insert(parent.children, child)
end

---Adds the nodes of one scope to each module on its path.
---@param root opcost.Module
---@param scope string
---@param group opcost.ListedGroup
---@param classes table<string, string>
---@param depth integer
local function add_scope(root, scope, group, classes, depth)
  local parts, separator = scopes.split(scope, depth)
  local module = root
  add_sums(root, group)
  for level, name in ipairs(parts) do
    if not module.by_name[name] then
      local path = table.concat(parts, separator, 1, level)
      adopt(module, new_module(name, separator, classes[path]))
    end
    module = module.by_name[name]
    add_sums(module, group)
  end
  table.insert(module.scopes, scope)
end

---@param into opcost.Module
---@param other opcost.Module
local function merge(into, other)
  add_sums(into, other)
  into.repeats = into.repeats + other.repeats
  table.move(other.scopes, 1, #other.scopes, #into.scopes + 1, into.scopes)
  for _, child in ipairs(other.children) do
    local twin = into.by_name[child.name]
    if twin then merge(twin, child) else adopt(into, child) end
  end
end

---Equal blocks may differ a little, since the first often makes a mask or reads a constant for them all.
---@param a opcost.Module
---@param b opcost.Module
---@return boolean
local function alike(a, b)
  if a.class ~= b.class or a.macs ~= b.macs then return false end
  if math.abs(a.params - b.params) > PARAMS_TOLERANCE * math.max(a.params, b.params) then return false end
  return a.macs > 0 or a.ops == b.ops
end

---@param name string
---@return string stem "layer_" of "layer_3"
---@return integer? number
local function numbered(name)
  local digits = name:reverse():match("^%d*"):reverse()
  return name:sub(1, #name - #digits), math.tointeger(tonumber(digits))
end

---The child, and those that follow it in number and are like it.
---@param parent opcost.Module
---@param first opcost.Module
---@return opcost.Module[]
local function run_from(parent, first)
  local stem, number = numbered(first.name)
  if not number or stem .. number ~= first.name then return { first } end
  local before = parent.by_name[stem .. number - 1]
  if before and alike(before, first) then return { first } end
  local run = { first }
  local item = parent.by_name[stem .. number + 1]
  while item and alike(run[#run], item) do
    table.insert(run, item)
    item = parent.by_name[stem .. number + #run]
  end
  local fewest = stem == "" and FEWEST_ITEMS or FEWEST_NAMED
  return #run >= fewest and run or { first }
end

---@param parent opcost.Module
---@return table<string, integer> # by stem, how many children have it
local function count_stems(parent)
  local counts = {}
  for _, child in ipairs(parent.children) do
    local stem, number = numbered(child.name)
    if number then counts[stem] = (counts[stem] or 0) + 1 end
  end
  return counts
end

---"*" stands for all the numbered siblings, and "1-5" for some of them.
---@param run opcost.Module[]
---@param stem_counts table<string, integer>
---@return string
local function folded_name(run, stem_counts)
  local stem, number = numbered(run[1].name)
  if #run == stem_counts[stem] then return stem .. "*" end
  return ("%s%d-%d"):format(stem, number, number + #run - 1)
end

---@param parent opcost.Module
local function fold_children(parent)
  local stem_counts = count_stems(parent)
  local runs, merged = {}, {}
  for _, child in ipairs(parent.children) do
    local run = run_from(parent, child)
    if #run > 1 then table.insert(runs, run) end
  end
  for _, run in ipairs(runs) do
    local first = run[1]
    first.name = folded_name(run, stem_counts)
    first.folds = #run
    for i = 2, #run do
      merge(first, run[i])
      merged[run[i]] = true
    end
  end

  local children = parent.children
  parent.children, parent.by_name = {}, {}
  for _, child in ipairs(children) do
    if not merged[child] then
      adopt(parent, child)
      fold_children(child)
    end
  end
end

---A module that only wraps one other becomes one with it: "layers" and "*" are "layers.*".
---@param module opcost.Module
---@return opcost.Module
local function unwrapped(module)
  for i, child in ipairs(module.children) do module.children[i] = unwrapped(child) end
  if #module.scopes > 0 or #module.children ~= 1 then return module end
  local inner = module.children[1]
  inner.name = module_tree.path(module.name, inner)
  inner.folds = module.folds * inner.folds
  return inner
end

---@param parent_path string
---@param module opcost.Module
---@return string
function module_tree.path(parent_path, module)
  if parent_path == "" then return module.name end
  return parent_path .. module.separator .. module.name
end

---@param module opcost.Module
---@return string # as in "layers.* ×32"
function module_tree.label(module)
  if module.name == "" then return "(model)" end
  if module.folds == 1 then return module.name end
  return ("%s ×%d"):format(module.name, module.folds)
end

---@param figures opcost.Figures
---@param indices? integer[] the nodes to count; all by default
---@param depth? integer parts of each scope to keep
---@param fold boolean
---@return opcost.Module root
function module_tree.of(figures, indices, depth, fold)
  local classes = figures.report:modules()
  local root = new_module("", "", classes[""])
  depth = math.min(depth or DEEPEST, DEEPEST)
  for _, group in ipairs(figures:groups("scope", indices)) do
    add_scope(root, group.key, group, classes, depth)
  end
  if fold then fold_children(root) end
  return unwrapped(root)
end

---Calls `visit` for each module, a parent before its children.
---@param root opcost.Module
---@param visit fun(module: opcost.Module, path: string, parent?: opcost.Module)
function module_tree.walk(root, visit)
  local function walk(module, path, parent)
    visit(module, path, parent)
    for _, child in ipairs(module.children) do walk(child, module_tree.path(path, child), module) end
  end
  walk(root, root.name, nil)
end

return module_tree
