-- The two graphs of a generation: the prefill, which reads the prompt, and the step, which makes one token.
local lists = require("opcost.lists")
local models = require("opcost.cli.models")
local roles = require("opcost.cli.commands.generate.roles")
local words = require("opcost.report.words")

---@class opcost.Phase: opcost.Subject
---@field path string
---@field roles opcost.Roles
---@field args table
local Phase = {}
Phase.__index = Phase

local TOKEN_AXES = { batch = 1, length = 2 }
local ROLES = {
  { role = "batch", words = "the batch" },
  { role = "new", words = "the count of new tokens" },
  { role = "cached", words = "the cache's length" },
  { role = "total", words = "the count of cached and new tokens" },
}

---@param model opcost.Model
---@return table<string, boolean>
local function input_names(model) return lists.set_of(lists.pluck(model:info().inputs, "name")) end

---@param args table
---@param model opcost.Model
---@param other opcost.Model
---@return table # the arguments, less any --input or --value of an input that only the other graph has
local function args_for(args, model, other)
  local own_inputs, other_inputs = input_names(model), input_names(other)
  local function applies(setting) return own_inputs[setting.name] or not other_inputs[setting.name] end
  local own = { input = lists.filter(args.input, applies), value = lists.filter(args.value, applies) }
  return setmetatable(own, { __index = args })
end

---@param engine opcost.Engine
---@param args table
---@return opcost.Phase prefill
---@return opcost.Phase step the same, if one graph is given
function Phase.open(engine, args)
  local given = lists.set_of(lists.pluck(lists.joined(args.dim, args.input), "name"))
  local function read(path)
    local model = models.read(engine, path, args)
    local phase = { engine = engine, model = model, path = path, roles = roles.of(model, path, given), args = args }
    return setmetatable(phase, Phase)
  end
  local prefill = read(args.prefill)
  local step = args.step and read(args.step) or prefill
  local both = { prefill.model, step.model }
  models.bind(prefill.model, args_for(args, prefill.model, step.model), both)
  if step ~= prefill then models.bind(step.model, args_for(args, step.model, prefill.model), both) end
  return prefill, step
end

---@param what "batch"|"length"
---@return integer? # that size of its tokens, if the file or an option has fixed it
function Phase:fixed_size(what)
  local shape = self.roles.tokens.shape
  for _, input in ipairs(self.args.input) do
    if input.name == self.roles.tokens.name then shape = input.value end
  end
  local size = shape[TOKEN_AXES[what]]
  for _, dim in ipairs(self.args.dim) do
    if dim.name == size then size = dim.value end
  end
  if math.type(size) and size >= 0 then return size --[[@as integer]] end
  return nil
end

---Raises if its tokens are fixed at another size.
---@param what "batch"|"length"
---@param size integer
function Phase:need_size(what, size)
  local fixed = self:fixed_size(what)
  if not fixed or fixed == size then return end
  local advice = self.args.step and "" or "; give a prefill graph and a step graph"
  local message = "%s: %s has a %s of %d, where %d is needed%s"
  error(message:format(self.path, self.roles.tokens.name, what, fixed, size, advice), 0)
end

---@param sizes { batch: integer, new: integer, cached: integer }
---@return opcost.Report
function Phase:estimate(sizes)
  roles.bind(self.model, self.roles, sizes)
  return self.model:estimate()
end

---@return string # what its dims were taken for
function Phase:roles_note()
  local parts = {}
  for _, each in ipairs(ROLES) do
    local names = roles.names(self.roles, each.role)
    if #names > 0 then table.insert(parts, ("%s is %s"):format(each.words, words.some_of(names))) end
  end
  if #parts == 0 then return ("%s has no open dims."):format(self.path) end
  return ("Assumed of %s: %s. --dim sets a dim otherwise."):format(self.path, table.concat(parts, "; "))
end

---@return string? # for a step whose cost does not follow a growing cache
function Phase:cache_note()
  if self.roles.rereads then return self.path .. " takes no cache, so each step reads the whole sequence again." end
  if #roles.names(self.roles, "cached") > 0 then return nil end
  return ("%s has no cache of open length, so every step costs the same."):format(self.path)
end

return Phase
