-- The arguments that `score` and `fit` share.
local files = require("opcost.cli.files")
local models = require("opcost.cli.models")
local options = require("opcost.cli.options")
local output = require("opcost.cli.output")
local read = require("opcost.fit.read")
local usage = require("opcost.cli.usage")
local what_if = require("opcost.cli.what_if")

local measurements = {}

local ONLY_WITH_MODEL = "--%s applies only to the model of --model; a row of measurements says how its own model ran, "
  .. "in the fields precision, train and parallel"

---@param parser table
function measurements.add_options(parser)
  parser:argument("data", "Timed op records or model runs (JSON Lines or CSV, gzipped or not), an OpPerformanceList, "
    .. "an onnxruntime profile, or a CSV of name,time_ns. - is standard input."):args("+")
  parser:option("--models", "A folder with the models of the runs (default: the data's, models and ../models).")
    :argname("FOLDER"):count("*")
  parser:option("--model", "The model whose nodes a profile or a CSV of names times. Give it once for all such files, "
    .. "or once for each, in their order."):argname("FILE"):count("*")
  options.add_engine(parser)
  options.add_model(parser)
end

---For each --model, a function that gives a fresh copy of it, with its dims bound.
---@param engine opcost.Engine
---@param args table
---@param on_model fun(path: string, model: opcost.Model)
---@return (fun(): opcost.Model)[]
local function openers(engine, args, on_model)
  local peers, all = {}, {}
  for i, path in ipairs(args.model) do
    local piped = models.held(path, args) or files.read_pipe(path)
    peers[i] = models.read(engine, path, args, piped)
    on_model(path, peers[i])
    all[i] = function() return models.bind(models.read(engine, path, args, piped), args, peers) end
  end
  return all
end

---@param engine opcost.Engine
---@param args table
---@param outputs string[] the files that the command will write, which must be none that it reads
---@return opcost.fit.Dataset
function measurements.load(engine, args, outputs)
  local rewrite = what_if.requests(args)[1]
  if rewrite and #args.model == 0 then usage.fail(ONLY_WITH_MODEL:format(rewrite.option.name)) end
  local function protect_model(path, model)
    for _, written in ipairs(outputs) do models.protect_files(written, path, model) end
  end
  local function protect_file(path)
    for _, written in ipairs(outputs) do output.protect_inputs(written, { path }) end
  end
  for _, path in ipairs(args.data) do protect_file(path) end
  return read(engine, args.data, {
    apply_option = what_if.apply_option,
    read_pipe = files.read_pipe,
    model_folders = args.models,
    node_models = openers(engine, args, protect_model),
    on_model = protect_model,
    on_file = protect_file,
  })
end

return measurements
