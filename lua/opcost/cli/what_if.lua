-- The options that ask for a rewrite: --rewrite, and --precision, --train and --parallel, which name shipped ones.
local usage = require("opcost.cli.usage")

local what_if = {}

local OFF = "none" -- the value that turns --precision or --train off, after --vs or at one point of a sweep

---@class opcost.WhatIfOption
---@field name string without its dashes
---@field source? string the rewrite that it stands for
---@field first? string the parameter that a value with no name goes to
---@field argname string
---@field example string
---@field help string

---@type opcost.WhatIfOption[]
local OPTIONS = {
  {
    name = "precision", source = "precision", first = "mode", argname = "P", example = "float16",
    help = "Run in float32, tf32, float16, bfloat16, autocast-float16, autocast-bfloat16, fp8, int8 or int4.",
  },
  {
    name = "train", source = "training", first = "optimizer", argname = "OPTIMIZER", example = "adamw:NAME=V",
    help = "Estimate one training step, with sgd or adamw.",
  },
  {
    name = "parallel", source = "parallel", argname = "tensor=N,data=N", example = "tensor=4,data=2",
    help = "Split the model over several devices, and estimate one of them.",
  },
  {
    name = "rewrite", argname = "FILE[:NAME=V,...]", example = "mine.lua:bits=8",
    help = "Change the graph with a Lua rewrite. Its parameters follow a colon, as do those of the options above.",
  },
}

---The options' keys in `args`.
what_if.KEYS = { "precision", "train", "parallel", "rewrite" }

---@class opcost.RewriteRequest
---@field option opcost.WhatIfOption
---@field source string
---@field names string[] of its parameters, in the order given
---@field values table<string, string[]> by name. Only a sweep takes several

---@param option opcost.WhatIfOption
---@param source string
---@return opcost.RewriteRequest
local function new_request(option, source) return { option = option, source = source, names = {}, values = {} } end

---@param request opcost.RewriteRequest
---@param name string
---@param value string
local function add_value(request, name, value)
  if not request.values[name] then
    request.values[name] = {}
    table.insert(request.names, name)
  end
  table.insert(request.values[name], value)
end

---Reads "a=1,2,b=3": an item with no name is one more value of the parameter before it.
---@param request opcost.RewriteRequest
---@param text string
---@param name? string of the parameter that comes first
---@return boolean well_formed
local function add_values(request, text, name)
  for item in (text .. ","):gmatch("(.-),") do
    local new_name, value = item:match("^%s*([%a_][%w_]*)=(.*)$")
    name = new_name or name
    if not name or item == "" then return false end
    add_value(request, name, value or item:match("^%s*(.*)$"))
  end
  return true
end

---An argparse converter. The rewrite gives each value its type.
---@param option opcost.WhatIfOption
---@return fun(word: string): opcost.RewriteRequest?, string?
local function converter(option)
  return function(word)
    local head, settings = word:match("^(.-):([%a_][%w_]*=.*)$")
    head = head or word
    local request = new_request(option, option.source or head)
    local well_formed = not option.source or add_values(request, head, option.first)
    if settings and well_formed then well_formed = add_values(request, settings) end
    if well_formed then return request end
    return nil, ("--%s: expected a form such as %s, got '%s'"):format(option.name, option.example, word)
  end
end

---@param parser table
function what_if.add_options(parser)
  local added = {}
  for i, option in ipairs(OPTIONS) do
    added[i] = parser:option("--" .. option.name, option.help):argname(option.argname):count("*")
      :convert(converter(option))
  end
  parser:group("What if", table.unpack(added))
end

---@param repeats opcost.RewriteRequest[] of one option
---@return opcost.RewriteRequest
local function merged(repeats)
  local whole = new_request(repeats[1].option, repeats[1].source)
  for _, request in ipairs(repeats) do
    for _, name in ipairs(request.names) do
      for _, value in ipairs(request.values[name]) do add_value(whole, name, value) end
    end
  end
  return whole
end

---Each --rewrite is a rewrite of its own. The repeats of any other option are one.
---@param args table
---@return opcost.RewriteRequest[]
function what_if.requests(args)
  local requests = {}
  for _, option in ipairs(OPTIONS) do
    local given = args[option.name] or {}
    if option.source and #given > 0 then given = { merged(given) } end
    table.move(given, 1, #given, #requests + 1, requests)
  end
  return requests
end

---@param request opcost.RewriteRequest
---@return table<string, string>
local function single_values(request)
  local params = {}
  for _, name in ipairs(request.names) do
    local values = request.values[name]
    if #values > 1 then
      local message = "--%s: only 'opcost sweep' takes several values of '%s'; join the items of a list with +"
      usage.fail(message:format(request.option.name, name))
    end
    params[name] = values[1]
  end
  return params
end

---@param model opcost.Model
---@param request opcost.RewriteRequest
---@param params? table<string, string> by default the request's own
function what_if.apply(model, request, params)
  params = params or single_values(request)
  local is_off = (params[request.option.first] or ""):lower() == OFF
  if not is_off then model:rewrite(request.source, params) end
end

---Does what an option does with this word after it.
---@param model opcost.Model
---@param name string one of KEYS
---@param word string
function what_if.apply_option(model, name, word)
  for _, option in ipairs(OPTIONS) do
    if option.name == name then
      local request, problem = converter(option)(word)
      what_if.apply(model, request or error(problem, 0))
    end
  end
end

---@param request opcost.RewriteRequest
---@param name string of a parameter
---@return string # what the user calls it: the option's name for the parameter that needs none
function what_if.label(request, name)
  if name == request.option.first then return request.option.name end
  return name
end

---@param args table
---@return string[] # such as "precision=float16", for a title
function what_if.words(args)
  local words = {}
  for _, request in ipairs(what_if.requests(args)) do
    if not request.option.source then table.insert(words, request.source) end
    for _, name in ipairs(request.names) do
      table.insert(words, ("%s=%s"):format(what_if.label(request, name), request.values[name][1]))
    end
  end
  return words
end

return what_if
