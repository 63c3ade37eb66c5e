-- opcost fit: a rule set's parameters from measurements.
local baseline = require("opcost.fit.baseline")
local fit = require("opcost.fit")
local fit_target = require("opcost.cli.commands.fit.target")
local fitted_device = require("opcost.cli.commands.fit.save")
local measurements = require("opcost.cli.measurements")
local options = require("opcost.cli.options")
local output = require("opcost.cli.output")
local report = require("opcost.report.fit")
local score = require("opcost.fit.score")
local suggest = require("opcost.suggest")
local scoring = require("opcost.report.score")
local usage = require("opcost.cli.usage")

local MAX_FOLDS = 100
local GC_PAUSE = 400 -- percent: rules leave much garbage beside a large heap that lives on

---@param glob string in which `*` is any text
---@return string a Lua pattern
local function pattern_of(glob)
  local escaped = glob:gsub("%p", "%%%0")
  return "^" .. escaped:gsub("%%%*", ".*") .. "$"
end

---The engine takes a retired parameter's name, though it does not list it.
---@param engine opcost.Engine
---@param name string that matches no listed parameter
---@return boolean
local function is_retired(engine, name) return (pcall(engine.set_param, engine, name, nil)) end

---@param engine opcost.Engine
---@param params table[]
---@param option string
---@param words string[] each holds names between commas, in which `*` is any text
---@return table<string, boolean>
local function matching(engine, params, option, words)
  local names = {}
  for i, param in ipairs(params) do names[i] = param.name end
  local found = {}
  for glob in table.concat(words, ","):gmatch("[^,%s]+") do
    local pattern = pattern_of(glob)
    local matches = 0
    for _, name in ipairs(names) do
      if name:find(pattern) then
        found[name] = true
        matches = matches + 1
      end
    end
    if matches == 0 and is_retired(engine, glob) then
      io.stderr:write(("%s: the parameter %s is retired, and is not fitted\n"):format(option, glob))
    elseif matches == 0 then
      usage.fail(("%s: no parameter matches '%s'%s"):format(option, glob, suggest(glob, names)))
    end
  end
  return found
end

---@param engine opcost.Engine
---@param args table
---@return table[]
local function chosen_params(engine, args)
  local params = engine:params()
  if #params == 0 then error("these rules declare no parameter to fit; choose others with --rules", 0) end
  local only = matching(engine, params, "--only", args.only)
  local fixed = matching(engine, params, "--fix", args.fix)
  local chosen = {}
  for _, param in ipairs(params) do
    local can_move = not param.switch and (param.min or -math.huge) < (param.max or math.huge)
    local wanted = #args.only == 0 or only[param.name]
    if can_move and wanted and not fixed[param.name] then chosen[#chosen + 1] = param end
  end
  if #chosen == 0 then usage.fail("every parameter is fixed, so there is nothing to fit") end
  return chosen
end

---@param samples opcost.fit.Sample[]
---@return fun(round: integer, times: number[])
local function progress(samples)
  return function(round, times)
    local means = {}
    for _, kind in ipairs(score.KINDS) do
      local errors = score.of(samples, times, kind)
      means[#means + 1] = errors and ("%ss %.2f%%"):format(kind, 100 * errors.mean)
    end
    io.stderr:write(("round %d: mean error of %s\n"):format(round, table.concat(means, ", ")))
  end
end

---@param word string
---@return integer?, string?
local function fold_count(word)
  local count = options.size(word)
  if count and count ~= 1 and count <= MAX_FOLDS then return count end
  return nil, ("--folds: expected 0, or 2 to %d, got '%s'"):format(MAX_FOLDS, word)
end

---@param word string
---@return number?, string?
local function weight(word)
  local number = options.number(word)
  if number and number >= 0 then return number end
  return nil, ("--model-weight: expected a number from 0 up, got '%s'"):format(word)
end

---@param parser table
local function add_fit_options(parser)
  parser:group("Fit",
    parser:option("--only", "Fit these parameters alone; * is any text."):argname("NAME,..."):count("*"),
    parser:option("--fix", "Leave these parameters as they are."):argname("NAME,..."):count("*"),
    parser:option("--folds", ("Folds of the cross-validation; 0 for none (default: %d)."):format(fit.FOLDS))
      :argname("N"):convert(fold_count),
    parser:option("--rounds", "Rounds of improvement (default: until one gains little).")
      :argname("N"):convert(usage.count("--rounds")),
    parser:option("--model-weight", "How many op times a model run counts as (default: both kinds count equally).")
      :argname("N"):convert(weight))
end

---@type opcost.Command
return {
  usage = "DATA... [options]",
  examples = {
    "opcost fit times.jsonl --device a100 -o mine.lua",
    "opcost fit ops.csv runs.csv --rules my_rules.lua --only 'conv_*' --predictions held_out.csv",
  },

  define = function(parser)
    measurements.add_options(parser)
    add_fit_options(parser)
    parser:option("-o --output", "Write the fitted device to this file, or add to it."):argname("FILE")
    parser:option("--source", "Where the measurements are from, for the device to say."):argname("TEXT")
    parser:option("--predictions", "Write each measurement's predictions, held out too, as CSV."):argname("FILE")
    parser:option("--format", "Of the report: table (the default) or json.", "table"):argname("FORMAT")
      :show_default(false):convert(usage.one_of("format", { "table", "json" }))
    parser:flag("-q --quiet", "Show no progress.")
  end,

  run = function(args)
    -- The device file may be an input too, so `fit_target` checks it, and `new_engine` must not.
    local device_path = args.output
    args.output = nil
    local outputs = { device_path }
    outputs[#outputs + 1] = args.predictions
    output.check(outputs)
    local engine = options.new_engine(args)
    local params = chosen_params(engine, args)
    local target = device_path and fit_target.open(device_path, engine, args)
    output.spare(args.predictions, engine:files())
    local data = measurements.load(engine, args, outputs)
    collectgarbage("incremental", GC_PAUSE)
    local result = fit.run(engine, data, {
      params = params,
      folds = args.folds,
      rounds = args.rounds,
      model_weight = args.model_weight,
      progress = not args.quiet and progress(data.samples) or nil,
    })

    local fitted = { engine = engine, data = data, result = result }
    if target then fitted.advice = fitted_device.save(target, fitted, args) end
    fitted.preamble = scoring.preamble(engine, data)
    result.roofline = baseline(engine, data, args.rules)
    if args.predictions then output.to(args.predictions, function(out) report.predictions(out, fitted) end) end
    return { write = function(out, format) report[format](out, fitted) end }
  end,
}
