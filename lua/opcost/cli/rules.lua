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
    set.error = not ok and problem or nil
    for _, layer in ipairs(ok and engine:layers() or {}) do
      if layer.name == set.name then set.description = layer.description end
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
    local function figure(number) return number and math.abs(number) < math.huge and ("%.6g"):format(number) or "" end
    page:say(("%s = %s  (default %s, range %s..%s, %s)"):format(
      param.name, figure(param.value), figure(param.default), figure(param.min), figure(param.max), param.rule))
    if param.description then page:say(param.description, "dim", "    ") end
  end
end

function VIEWS.check.find(args)
  local engine = options.new_engine(args)
  return require("opcost.cli.coverage").of(engine, models.open(engine, args.check, args))
end

function VIEWS.check.present(page, covered, args)
  local lacking = {}
  for _, entry in ipairs(covered) do lacking[#lacking + 1] = entry.lacks[1] and entry or nil end
  local types = units.plural(#covered, "op type")
  page:heading(#lacking == 0 and ("%s: no rule is missing for its %s."):format(args.check, types)
    or ("%s: rules are missing for %d of its %s."):format(args.check, #lacking, types))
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
    local view = args.check and VIEWS.check or (args.rules[1] or args.device) and VIEWS.stack or VIEWS.sets
    local found = view.find(args)
    output.to(args.output, function(out)
      if args.format == "json" then return out.write(json.encode(found), "\n") end
      view.present(Page.new(out), found, args)
    end)
  end,
}
