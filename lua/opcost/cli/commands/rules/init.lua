-- opcost rules: the rule sets on the search path, the layers and parameters of a stack, or a model's missing rules.
local Page = require("opcost.report.page")
local files = require("opcost.cli.files")
local json = require("opcost.json")
local opcost = require("opcost")
local models = require("opcost.cli.models")
local options = require("opcost.cli.options")
local output = require("opcost.cli.output")
local units = require("opcost.report.units")

---Each view finds its data, which is what JSON gives, and presents it to a person.
---@class opcost.RulesView
---@field find? fun(args: table): table
---@field present? fun(page: opcost.Page, found: table, args: table)

---@type table<string, opcost.RulesView>
local VIEWS = { sets = {}, stack = {}, check = {} }

---@param engine opcost.Engine
---@param name string of one of its layers
---@return string?
local function description_of(engine, name)
  local description
  for _, layer in ipairs(engine:layers()) do
    if layer.name == name then description = layer.description end
  end
  return description
end

---@param number? number
---@return string # empty for a bound that is absent or infinite
local function figure(number)
  if not number or math.abs(number) == math.huge then return "" end
  return ("%.6g"):format(number)
end

---A file that does not load as a rule set is listed with its error.
function VIEWS.sets.find()
  local engine = opcost.new { rules = { "roofline" } }
  local folders = {}
  for _, root in ipairs(engine:search_path()) do
    table.insert(folders, root)
    table.insert(folders, root .. "/runtimes")
  end
  local sets = files.modules(folders) --[[@as table[] ]]
  for _, set in ipairs(sets) do
    local ok, problem = pcall(engine.set_rules, engine, { set.name })
    if ok then
      set.description = description_of(engine, set.name)
    else
      set.error = problem
    end
  end
  return sets
end

function VIEWS.sets.present(page, sets)
  local widest = 0
  for _, set in ipairs(sets) do widest = math.max(widest, #set.name) end
  page:gap()
  for _, set in ipairs(sets) do
    page:say(set.error or set.description or "", set.error and "red", set.name .. (" "):rep(widest + 2 - #set.name))
  end
  page:gap()
  page:say("'opcost rules NAME' shows a set's layers and parameters.", "dim")
end

function VIEWS.stack.find(args)
  local engine = options.new_engine(args)
  return { layers = engine:layers(), params = engine:params() }
end

function VIEWS.stack.present(page, stack)
  page:table({ Page.column("Layer, lowest first", "name"), Page.column("File", "path") }, stack.layers)
  page:heading(#stack.params > 0 and "Parameters, for --set" or "No parameters.")
  for _, param in ipairs(stack.params) do
    page:say(("%s = %s  (default %s, range %s..%s, %s)"):format(
      param.name, figure(param.value), figure(param.default), figure(param.min), figure(param.max), param.rule))
    if param.description then page:say(param.description, "dim", "    ") end
  end
end

function VIEWS.check.find(args)
  local engine = options.new_engine(args)
  return require("opcost.cli.commands.rules.coverage").of(engine, models.open(engine, args.check, args))
end

function VIEWS.check.present(page, covered, args)
  local lacking = {}
  for _, entry in ipairs(covered) do
    if #entry.lacks > 0 then table.insert(lacking, entry) end
  end
  local types = units.plural(#covered, "op type")
  if #lacking == 0 then
    page:heading(("%s: no rule is missing for its %s."):format(args.check, types))
  else
    page:heading(("%s: rules are missing for %d of its %s."):format(args.check, #lacking, types))
  end
  if #lacking == 0 and not args.verbose then return end
  local function rule_column(title, kind)
    return { title = title, text = true, cell = function(entry)
      for _, lacked in ipairs(entry.lacks) do
        if lacked == kind then return "missing", "red" end
      end
      return entry[kind] or "not needed"
    end }
  end
  page:table({
    Page.column("Op type", "op"), Page.column("Nodes", "nodes", units.exact),
    rule_column("Shape rule", "shape"), rule_column("Cost rule", "cost"), Page.column("First node", "example"),
  }, args.verbose and covered or lacking)
end

---@param args table
---@return opcost.RulesView
local function view_for(args)
  if args.check then return VIEWS.check end
  if #args.rules > 0 or args.device then return VIEWS.stack end
  return VIEWS.sets
end

---@type opcost.Command
return {
  usage = "[NAME|FILE...] [--check MODEL] [options]",
  examples = { "opcost rules", "opcost rules gpu --device h200", "opcost rules --check model.onnx --rules mine.lua" },

  define = function(parser)
    parser:argument("sets", "Rule sets to stack, as with --rules."):args("*")
    parser:option("--check", "List this model's ops that lack a shape or cost rule."):argname("MODEL")
    parser:flag("-v --verbose", "With --check, list every op type and its rules.")
    options.add_engine(parser)
    options.add_model(parser)
    options.add_output(parser, { "table", "json" })
  end,

  run = function(args)
    table.move(args.sets, 1, #args.sets, #args.rules + 1, args.rules)
    local view = view_for(args)
    local found = view.find(args)
    output.to(args.output, function(out)
      if args.format == "json" then return out.write(json.encode(found), "\n") end
      view.present(Page.new(out), found, args)
    end)
  end,
}
