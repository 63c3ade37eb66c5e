-- A model's list of rewrites: loading each, checking its parameters, and running it.
local expect = require("opcost.runtime.expect")
local native = require("opcost.runtime.native")
local new_graph = require("opcost.runtime.rewrite.graph")
local new_modules = require("opcost.runtime.modules")
local tables = require("opcost.runtime.tables")

local rewrites = {}

---@class opcost.runtime.Rewrite
---@field source opcost.RewriteSource
---@field given table<string, any> the parameters that the caller gave
---@field loader opcost.runtime.Loader that read it
---@field name string in a report
---@field label string in a message
---@field stage integer
---@field params table<string, any>
---@field run opcost.RewriteFunction
---@field parts? fun(params: table): opcost.RewritePart[]
---@field automatic? boolean the rule set asked for it, and the host did not

-- Each stage must see the graph that the one before it leaves: training stores what precision has cast, goes back
-- through the collectives of a partitioned model, and adds the gradients that parallelism reduces. A runtime
-- then gets the graph as the user has left it.
local STAGES = { precision = 1, partitioning = 2, training = 3, parallelism = 4, runtime = 6 }
local USUAL_STAGE = 5

local FIELDS = {
  description = "a string",
  stage = "a string",
  params = "a table",
  choices = "a table",
  run = "a function",
  parts = "a function",
}
local PART_FIELDS = { name = "a string", stage = "a string", run = "a function" }
local TRUTHS = { ["true"] = true, ["false"] = false, ["1"] = true, ["0"] = false }

---@param loader opcost.runtime.Loader
---@param source opcost.RewriteSource
---@return any # what the file returns
---@return string name
---@return string label
local function read(loader, source)
  if type(source) == "string" then
    local file = loader:find("rewrite", source)
    return new_modules(loader, file):run(file), source, file.label
  end
  if type(source) == "table" and source.source then
    local name = source.name or "rewrite"
    local file = { label = name, text = source.source }
    return new_modules(loader, file):run(file), name, name
  end
  return source, "(function)", "rewrite"
end

---@param text string such as "encoder+head"
---@return string[]
local function list_of(text)
  local items = {}
  for item in text:gmatch("[^+]+") do
    items[#items + 1] = item
  end
  return items
end

---A command line gives every value as text.
---@param value any
---@param default any
---@return any # nil if it cannot have the default's type
local function like_default(value, default)
  if type(value) == type(default) then return value end
  if type(default) == "boolean" then return TRUTHS[tostring(value):lower()] end
  if type(default) == "number" and type(value) == "string" then return tonumber(value) end
  if type(default) == "table" and type(value) == "string" then return list_of(value) end
end

---@param label string
---@param name string of a parameter
---@param value any
---@param choices table a list of the values, and under their own keys the other words for them
---@return any # the choice that the value means, in any letter case
local function choice_of(label, name, value, choices)
  local lower_case = type(value) == "string" and value:lower()
  for _, choice in ipairs(choices) do
    if value == choice or (lower_case and lower_case == choice) then return choice end
  end
  if lower_case and choices[lower_case] then return choices[lower_case] end
  local message = "%s: parameter '%s' must be one of %s, not '%s'%s"
  local nearest = native.suggest(tostring(value), choices)
  return native.fail("argument", message:format(label, name, table.concat(choices, ", "), value, nearest))
end

---@param label string
---@param definition opcost.Rewrite
---@param given table<string, any>
---@return table<string, any>
local function check_params(label, definition, given)
  local defaults, choices = definition.params or {}, definition.choices or {}
  local params = tables.copy(defaults)
  for name, value in tables.pairs(given) do
    if defaults[name] == nil then
      native.fail("argument", ("%s has no parameter '%s'%s"):format(label, name, expect.nearest(name, defaults)))
    end
    params[name] = like_default(value, defaults[name])
    if params[name] == nil then
      local message = "%s: parameter '%s' must be a %s, not '%s'"
      native.fail("argument", message:format(label, name, type(defaults[name]), value))
    end
    if choices[name] then params[name] = choice_of(label, name, params[name], choices[name]) end
  end
  return params
end

---@param label string
---@param name? string
---@return integer
local function stage_of(label, name)
  if name == nil then return USUAL_STAGE end
  if not STAGES[name] then
    expect.fail(label, "a stage is 'precision', 'partitioning', 'training', 'parallelism' or 'runtime', not '%s'", name)
  end
  return STAGES[name]
end

---@param loader opcost.runtime.Loader
---@param source opcost.RewriteSource
---@param given table<string, any>
---@return opcost.runtime.Rewrite
local function load_rewrite(loader, source, given)
  local definition, name, label = read(loader, source)
  if type(definition) == "function" then definition = { run = definition } end
  if type(definition) ~= "table" or (definition.run or definition.parts) == nil then
    expect.fail(label, "a rewrite is a function of a graph, or a table with such a function as its 'run'")
  end
  expect.fields(label, "rewrite field", definition, FIELDS)
  return {
    source = source,
    given = given,
    loader = loader,
    name = name,
    label = label,
    stage = stage_of(label, definition.stage),
    params = check_params(label, definition, given),
    run = definition.run,
    parts = definition.parts,
  }
end

---@param list opcost.runtime.Rewrite[]
---@param loader opcost.runtime.Loader
---@param source opcost.RewriteSource
---@param given? table<string, any>
function rewrites.add(list, loader, source, given)
  if given ~= nil then expect.value("rewrite", "its parameters", given, "a table") end
  table.insert(list, load_rewrite(loader, tables.copy(source), tables.copy(given or {})))
end

---@param rewrite opcost.runtime.Rewrite
---@return opcost.runtime.Rewrite[] # itself, or the parts that its parameters call for
local function parts_of(rewrite)
  if not rewrite.parts then return { rewrite } end
  local parts = {}
  for i, part in ipairs(native.within(rewrite.label, rewrite.parts, tables.copy(rewrite.params))) do
    expect.fields(rewrite.label, "field of a part", part, PART_FIELDS)
    parts[i] = tables.merge({}, rewrite, part, { stage = stage_of(rewrite.label, part.stage) })
  end
  return parts
end

---Adds a rewrite after those of its own stage and of earlier ones.
---@param queue opcost.runtime.Rewrite[]
---@param rewrite opcost.runtime.Rewrite
local function enqueue(queue, rewrite)
  local position = #queue + 1
  while position > 1 and queue[position - 1].stage > rewrite.stage do
    position = position - 1
  end
  table.insert(queue, position, rewrite)
end

---The rewrites to run. An automatic one comes first, or last if it is a runtime's, unless the host has added it with
---parameters of its own.
---@param list opcost.runtime.Rewrite[] a model's
---@param automatic string[] names
---@param loader opcost.runtime.Loader the one in use, which a reload replaces
---@return opcost.runtime.Rewrite[]
function rewrites.queue(list, automatic, loader)
  local first, last, listed = {}, {}, {}
  for i, rewrite in ipairs(list) do
    if rewrite.loader ~= loader then list[i] = load_rewrite(loader, rewrite.source, rewrite.given) end
    listed[rewrite.name] = true
  end
  for _, name in ipairs(automatic) do
    if not listed[name] then
      local rewrite = load_rewrite(loader, name, {})
      rewrite.automatic = true
      table.insert(rewrite.stage == STAGES.runtime and last or first, rewrite)
    end
  end
  local own = {}
  for _, rewrite in ipairs(list) do
    for _, part in ipairs(parts_of(rewrite)) do enqueue(own, part) end
  end
  local queue = table.move(own, 1, #own, #first + 1, first)
  return table.move(last, 1, #last, #queue + 1, queue)
end

---A table that refuses writes and unknown keys.
---@param what string
---@param getters table<string, fun(): any>
---@return table
local function strict(what, getters)
  local function get(_, key)
    if not getters[key] then error(("unknown %s '%s'%s"):format(what, key, expect.nearest(key, getters)), 2) end
    return getters[key]()
  end
  return setmetatable({}, { __index = get, __newindex = tables.refuse_write })
end

---@param params table<string, any>
---@return table<string, any>
local function params_view(params)
  local getters = {}
  for name, value in next, tables.copy(params) do
    getters[name] = function() return value end
  end
  return strict("parameter", getters)
end

---@param queue opcost.runtime.Rewrite[]
---@return table<string, boolean> # by name: whether a rewrite of that stage is in the queue
local function stages_of(queue)
  local stages = {}
  for name, stage in next, STAGES do
    stages[name] = false
    for _, rewrite in ipairs(queue) do
      if rewrite.stage == stage then stages[name] = true end
    end
  end
  return stages
end

---@param queue opcost.runtime.Rewrite[]
---@param index integer
---@param device opcost.Device read-only
---@return fun(draft: table): boolean, string[] # returns whether it read the device, and its notes
---@return string name
---@return string label
---@return boolean automatic
function rewrites.prepare(queue, index, device)
  local rewrite = queue[index]
  local function run(draft)
    local notes, read_device = {}, false
    local ctx = strict("ctx field", {
      device = function()
        read_device = true
        return device
      end,
      stages = function() return stages_of(queue) end,
    })
    native.within(rewrite.label, rewrite.run, new_graph(draft, notes), params_view(rewrite.params), ctx)
    return read_device, notes
  end
  return run, rewrite.name, rewrite.label, rewrite.automatic or false
end

---The stack that gives ops their families: `roofline`, and for the ops that it does not know, the users' sets.
---@param stack opcost.runtime.Stack the one in use, all of whose shape rules still apply
---@return opcost.runtime.Stack
function rewrites.family_stack(stack)
  local file = stack.loader:find("rule set", "roofline")
  local layers = tables.merge({}, stack.layers)
  local roofline
  for i, layer in ipairs(stack.layers) do
    if layer.path == file.path then
      roofline = layer
    elseif i >= stack.floor and not layer.shipped then
      layers[#layers + 1] = layer
    end
  end
  layers[#layers + 1] = roofline or stack:load_layer(file, "roofline")
  return setmetatable({ layers = layers, floor = #stack.layers + 1 }, { __index = stack })
end

---The parameters in use, and the defaults of those that `roofline` has where it is not in use itself.
---@param families opcost.runtime.Stack from `family_stack`
---@param params table<string, number>
---@return table<string, number>
function rewrites.family_params(families, params)
  local roofline = families.layers[#families.layers]
  local defaults = {}
  for name, param in next, roofline.params do
    if not families.param_index[name] then defaults[name] = param.default end
  end
  local function get(_, name) return defaults[name] or params[name] end
  return setmetatable({}, { __index = get, __newindex = tables.refuse_write })
end

return rewrites
