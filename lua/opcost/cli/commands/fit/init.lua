-- opcost fit: a rule set's parameters from measurements.
local baseline = require("opcost.fit.baseline")
local chosen_params = require("opcost.cli.commands.fit.params")
local errors = require("opcost.report.errors")
local fit = require("opcost.fit")
local fit_target = require("opcost.cli.commands.fit.target")
local measurements = require("opcost.cli.measurements")
local options = require("opcost.cli.options")
local output = require("opcost.cli.output")
local report = require("opcost.report.fit")
local save = require("opcost.cli.commands.fit.save")
local score = require("opcost.fit.score")
local usage = require("opcost.cli.usage")

local MAX_FOLDS = 100
local GC_PAUSE = 400 -- percent: rules leave much garbage beside a large heap that lives on

---@param samples opcost.fit.Sample[]
---@return fun(round: integer, times: number[])
local function progress(samples)
  return function(round, times)
    local means = {}
    for _, kind in ipairs(score.KINDS) do
      local found = score.of(samples, times, kind)
      if found then table.insert(means, ("%ss %.2f%%"):format(kind, 100 * found.mean)) end
    end
    io.stderr:write(("round %d: mean error of %s\n"):format(round, table.concat(means, ", ")))
  end
end

---@param word string
---@return integer?
local function fold_count(word)
  local count = options.size(word)
  if count and count ~= 1 and count <= MAX_FOLDS then return count end
  return nil
end

---@param word string
---@return number?
local function weight(word)
  local number = options.number(word)
  if number and number >= 0 then return number end
  return nil
end

---@param parser table
local function add_fit_options(parser)
  parser:group("Fit",
    parser:option("--only", "Fit these parameters alone; * is any text."):argname("NAME,..."):count("*"),
    parser:option("--fix", "Leave these parameters as they are."):argname("NAME,..."):count("*"),
    parser:option("--folds", ("Folds of the cross-validation; 0 for none (default: %d)."):format(fit.FOLDS))
      :argname("N"):convert(usage.converter("--folds", "0, or 2 to " .. MAX_FOLDS, fold_count)),
    options.add_count(parser, "--rounds", "Rounds of improvement (default: until one gains little)."),
    parser:option("--model-weight", "How many op times a model run counts as (default: both kinds count equally).")
      :argname("N"):convert(usage.converter("--model-weight", "a number from 0 up", weight)))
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
    options.add_output_file(parser, "Write the fitted device to this file, or add to it.")
    parser:option("--source", "Where the measurements are from, for the device to say."):argname("TEXT")
    parser:option("--predictions", "Write each measurement's predictions, held out too, as CSV."):argname("FILE")
    parser:option("--format", "Of the report: table (the default) or json.", "table"):argname("FORMAT")
      :show_default(false):convert(usage.one_of("format", { "table", "json" }))
    options.add_quiet(parser)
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
    output.protect_inputs(args.predictions, engine:files())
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
    if target then fitted.advice = save(target, fitted, args) end
    fitted.preamble = errors.preamble(engine, data)
    result.roofline = baseline(engine, data, args.rules)
    if args.predictions then output.to(args.predictions, function(out) report.predictions(out, fitted) end) end
    return { write = function(out, format) report[format](out, fitted) end }
  end,
}
