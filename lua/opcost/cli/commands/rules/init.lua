-- opcost rules: the rule sets on the search path, the layers and parameters of a stack, or a model's missing rules.
local Page = require("opcost.report.page")
local coverage = require("opcost.cli.commands.rules.coverage")
local files = require("opcost.cli.files")
local json = require("opcost.json")
local lists = require("opcost.lists")
local models = require("opcost.cli.models")
local opcost = require("opcost")
local options = require("opcost.cli.options")
local report = require("opcost.report.rules")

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

---A file that does not load as a rule set is listed with its error.
---@return table[]
local function all_sets()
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

---@param args table
---@return table found which is what JSON gives
---@return fun(page: opcost.Page, found: table) present
local function find(args)
  local has_stack = #args.rules > 0 or #args.set > 0 or args.device
  if not (args.check or has_stack) then return all_sets(), report.sets end
  local engine = options.new_engine(args)
  if not args.check then return { layers = engine:layers(), params = engine:params() }, report.stack end
  local function present(page, covered) report.coverage(page, covered, args.check, args.verbose) end
  return coverage.of(engine, models.open(engine, args.check, args)), present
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
    lists.append(args.rules, args.sets)
    local found, present = find(args)
    local function write(out, format)
      if format == "json" then return out.write(json.encode(found), "\n") end
      present(Page.new(out), found)
    end
    return { write = write }
  end,
}
