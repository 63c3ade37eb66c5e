-- The rewrites that each model has been given, and the queue of those that run on the model being analysed.
local new_evaluator = require("opcost.runtime.evaluate")
local sources = require("opcost.runtime.sources")

---@type table<lightuserdata, opcost.runtime.Rewrite[]> by model
local by_model = {}

local model_rewrites = { by_model = by_model }

---Most runs have no rewrite, so this is loaded on first use.
local function rewrite_code() return require("opcost.runtime.rewrite") end

---@param model lightuserdata
---@param source opcost.RewriteSource
---@param given? table<string, any> its parameters
function model_rewrites.add(model, source, given)
  local list = by_model[model] or {}
  rewrite_code().add(list, sources.current_loader(), source, given)
  by_model[model] = list
end

---@param model lightuserdata
---@param original lightuserdata the model that it is a copy of
function model_rewrites.copy(model, original)
  local list = by_model[original]
  by_model[model] = table.move(list, 1, #list, 1, {})
end

local queued_rewrites = {} ---@type opcost.runtime.Rewrite[] of the model that is being analysed

---@param op_types table<string, boolean>
---@return string[] # the rewrites that the rule set asks for on a model with these ops
local function automatic_rewrites(op_types)
  local names = {}
  for _, entry in ipairs(sources.loaded.stack.options.rewrites or {}) do
    local applies = entry.ops == nil
    for _, op in ipairs(entry.ops or {}) do applies = applies or op_types[op] end
    if applies then table.insert(names, entry.name) end
  end
  return names
end

---@param model lightuserdata
---@param op_types table<string, boolean>
---@return integer count
function model_rewrites.queue(model, op_types)
  local own, automatic = by_model[model] or {}, automatic_rewrites(op_types)
  if #own + #automatic == 0 then return 0 end
  queued_rewrites = rewrite_code().queue(own, automatic, sources.current_loader())
  return #queued_rewrites
end

---@param index integer
---@return function run, string name, string label, boolean automatic
function model_rewrites.prepare(index)
  return rewrite_code().prepare(queued_rewrites, index, sources.loaded.fitting.view)
end

---@return opcost.runtime.Evaluator # the one that tells rewrites each op's family
function model_rewrites.family_evaluator()
  local loaded = sources.loaded
  if not loaded.family_evaluator then
    local rewrites = rewrite_code()
    local families = rewrites.family_stack(loaded.stack)
    local params = rewrites.family_params(families, loaded.params)
    loaded.family_evaluator = new_evaluator(families, params, loaded.device_for_rules)
  end
  return loaded.family_evaluator
end

return model_rewrites
