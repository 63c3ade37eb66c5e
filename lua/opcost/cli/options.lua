-- The options that commands share. Each `add_` function declares a group of them.
local opcost = require("opcost")
local output = require("opcost.cli.output")
local usage = require("opcost.cli.usage")
local what_if = require("opcost.cli.what_if")

local options = {}

local BOOLEANS = { ["true"] = 1, ["false"] = 0 }

---@class opcost.Setting
---@field name string
---@field value any

---An argparse converter for NAME=VALUE. A name may hold "=" itself, so the last one divides them.
---@param option string
---@param example string
---@param parse fun(text: string): any
---@return fun(word: string): opcost.Setting?, string?
function options.setting(option, example, parse)
  return usage.converter(option, "a form such as " .. example, function(word)
    local name, text = word:match("^(.+)=(.*)$")
    local value = name and parse(text)
    return value and { name = name, value = value }
  end)
end

---Adds an option that takes a whole number from 1 up.
---@param parser table
---@param option string
---@param help string
---@return table option
function options.add_count(parser, option, help)
  local function parse(word)
    local count = math.tointeger(tonumber(word))
    if count and count > 0 then return count end
    return nil
  end
  return parser:option(option, help):argname("N"):convert(usage.converter(option, "a whole number above 0", parse))
end

---@param text string
---@return integer?
function options.size(text)
  return math.tointeger(tonumber(text:match("^%s*%d+%s*$") or ""))
end

---@param text string
---@return string? # the text, if it may be a formula of dims. The engine checks the rest
function options.formula(text)
  if tonumber(text) or text:find("..", 1, true) then return nil end
  return text:match("^.*[%a_].*$")
end

---@param text string
---@return integer|string|nil
local function size_or_formula(text) return options.size(text) or options.formula(text) end

---@param text string
---@return number?
function options.number(text)
  local number = tonumber(text) or BOOLEANS[text:lower()]
  if number and math.abs(number) < math.huge then return number end
  return nil
end

---@param text string
---@param separators string
---@param parse fun(text: string): any
---@return any[]? nil if an item does not parse
function options.list(text, separators, parse)
  local items = {}
  for word in (text .. separators:sub(1, 1)):gmatch("(.-)[" .. separators .. "]") do
    local item = parse(word)
    if not item then return nil end
    items[#items + 1] = item
  end
  return items
end

---@param text string
---@return integer|string|nil
local function size_or_name(text) return options.size(text) or text:match("^[%a_][%w_]*$") end

---@param text string
---@return (integer|string)[]? # sizes, and names for --dim to bind
local function shape(text)
  if text:lower() == "scalar" then return {} end
  local separators = text:find(",") and "," or "xX"
  return options.list(text, separators, size_or_name)
end

---@param text string
---@return number[]?
local function values(text)
  return options.list(text, ",", options.number)
end

---Adds --device, --rules, --set, --overlap and --no-overlap.
---@param parser table
---@return table<string, table> options by name, for a command that changes one
function options.add_engine(parser)
  local added = {
    device = parser:option("--device", "A device's name or file (default: h100)."):argname("NAME|FILE"),
    rules = parser:option("--rules", "A rule set. Repeat it to layer sets; the later wins (default: the device's).")
      :argname("NAME|FILE"):count("*"),
    set = parser:option("--set", "Set a rule parameter."):argname("NAME=VALUE"):count("*")
      :convert(options.setting("--set", "lookup_scale=8", options.number)),
    overlap = parser:flag("--overlap", "An op's time is the largest of its terms."),
    no_overlap = parser:flag("--no-overlap", "An op's time is the sum of its terms.")
      :target("overlap"):action("store_false"),
  }
  parser:group("Device and rules", added.device, added.rules, added.set, added.overlap, added.no_overlap)
  return added
end

---@param args table
---@return opcost.Engine
function options.new_engine(args)
  local params = {}
  for _, setting in ipairs(args.set) do params[setting.name] = setting.value end
  local engine = opcost.new { device = args.device, rules = args.rules, params = params, overlap = args.overlap }
  if args.output then output.protect_inputs(args.output, engine:files()) end
  return engine
end

---Adds --dim, --input, --value, --fetch, --donate, --signature, --tag, and those that ask for a rewrite.
---@param parser table
---@return table<string, table> options by name, for a command that changes one
function options.add_model(parser)
  local added = {
    dim = parser:option("--dim", "Bind a symbolic dim to a size, or to a formula such as past+1.")
      :argname("NAME=N"):count("*"):convert(options.setting("--dim", "batch=8", size_or_formula)),
    input = parser:option("--input", "Set a tensor's shape: 2x3x224x224, Nx3 with --dim N=2, or scalar. "
      .. "NAME may be a pattern, such as 'past_*'.")
      :argname("NAME=SHAPE"):count("*")
      :convert(options.setting("--input", "image=1x3x224x224 or step=scalar", shape)),
    value = parser:option("--value", "Set a tensor's value."):argname("NAME=V[,V...]"):count("*")
      :convert(options.setting("--value", "size=224,224", values)),
    fetch = parser:option("--fetch", "Estimate only what this tensor or node needs."):argname("NAME"):count("*"),
    donate = parser:option("--donate", "Free this input after its last use. A name may have wildcards: 'past*'.")
      :argname("NAME"):count("*"),
    signature = parser:option("--signature", "A SavedModel's signature, or one of a .pt2 file's programs.")
      :argname("NAME"),
    tag = parser:option("--tag", "A tag of a SavedModel's graph."):argname("TAG"):count("*"),
  }
  parser:group("Model", added.dim, added.input, added.value, added.fetch, added.donate, added.signature, added.tag)
  what_if.add_options(parser)
  return added
end

---@param args table
---@return string? # one of the options of `add_model` that was given, such as "--dim"
function options.given_for_model(args)
  for _, key in ipairs { "dim", "input", "value", "fetch", "donate", table.unpack(what_if.KEYS) } do
    if #args[key] > 0 then return "--" .. key end
  end
  return nil
end

---Adds --quiet.
---@param parser table
function options.add_quiet(parser) parser:flag("-q --quiet", "Show no progress.") end

---Adds -o.
---@param parser table
---@param help? string
function options.add_output_file(parser, help)
  -- argparse would give a second name a line of its own in the help.
  local description = (help or "Write to this file, whole or not at all.") .. " Its long name is --output."
  parser:option("-o", description):hidden_name("--output"):target("output"):argname("FILE")
end

---Adds --measured.
---@param parser table
function options.add_measured(parser)
  parser:option("--measured", "Measured costs, which replace estimates: a CSV of name,time_ns, "
    .. "an OpPerformanceList, an onnxruntime profile or an OpCostMapProto."):argname("FILE"):count("*")
end

---Adds --format and -o.
---@param parser table
---@param formats string[] the first is the default
function options.add_output(parser, formats)
  local about = "One of %s (default: the extension of -o if it is one of these, else %s)."
  parser:option("--format", about:format(table.concat(formats, ", "), formats[1]))
    :argname("FORMAT"):convert(usage.one_of("format", formats))
  options.add_output_file(parser)
  parser:action(function(args)
    local extension = (args.output or ""):lower():match("%.(%w+)$")
    for _, format in ipairs(formats) do
      if format == extension then args.format = args.format or format end
    end
    args.format = args.format or formats[1]
  end)
end

return options
