-- opcost records: op records to time on a device, from a sweep or from models.
local json = require("opcost.json")
local lists = require("opcost.lists")
local models = require("opcost.cli.models")
local op_sweep = require("opcost.fit.op_sweep")
local options = require("opcost.cli.options")
local require_bound = require("opcost.fit.require_bound")
local usage = require("opcost.cli.usage")

local SWEEP_DTYPES = { "float32", "float16", "bfloat16", "float64" }
local DEFAULT_DTYPES = { "float32", "float16" }
local DEFAULT_COUNT = 1500
local DEFAULT_MB = 512

---@param out opcost.Out
---@return fun(record: table): boolean writes a record, unless an equal one came before
local function distinct_writer(out)
  local seen = {}
  return function(record)
    record.name = nil
    for _, side in ipairs { record.inputs, record.outputs } do
      for _, tensor in ipairs(side) do tensor.name = nil end
    end
    local line = json.encode(record)
    if seen[line] then return false end
    seen[line] = true
    out.write(line, "\n")
    return true
  end
end

---Views, constants and fused nodes start no kernel, so there is nothing to time.
---@param report opcost.Report
---@param write fun(record: table)
local function write_kernels(report, write)
  for i, time_ns in ipairs(report:column("time_ns")) do
    if time_ns ~= 0 then write(report:record(i)) end
  end
end

---@param engine opcost.Engine
---@param args table
---@return opcost.Result
local function of_models(engine, args)
  local opened = lists.map(args.models, function(path) return models.read(engine, path, args) end)
  local reports = lists.map(opened, function(model)
    local report = models.bind(model, args, opened):estimate()
    require_bound(report:summary())
    return report
  end)
  local function write(out)
    local write_record = distinct_writer(out)
    for _, report in ipairs(reports) do write_kernels(report, write_record) end
  end
  local has_sweep_option = args.count or args.max_mb or #args.dtype > 0
  if not has_sweep_option then return { write = write } end
  local note = "--count, --dtype and --max-mb are for the sweep, and were not used; --precision changes a model."
  return { write = write, notes = { note } }
end

---@param engine opcost.Engine
---@param args table
---@return opcost.Result
local function of_sweep(engine, args)
  engine:set_rules { "roofline" } -- Sizes alone decide the sweep, so it is the same for every device.
  local wanted = {
    count = args.count or DEFAULT_COUNT,
    dtypes = #args.dtype > 0 and args.dtype or DEFAULT_DTYPES,
    max_bytes = (args.max_mb or DEFAULT_MB) * 1e6,
  }
  local function write(out) op_sweep(engine, wanted, distinct_writer(out)) end
  local unused = options.given_for_model(args)
  if not unused then return { write = write } end
  return { write = write, notes = { unused .. " is for a model, and was not used." } }
end

---@type opcost.Command
return {
  usage = "[MODEL...] [options]",
  examples = {
    "opcost records -o records.jsonl",
    "opcost records resnet50.onnx --dim batch=8 -o records.jsonl",
  },

  define = function(parser)
    parser:argument("models", "Models whose distinct ops to list. With none, a built-in sweep."):args("*")
    parser:group("Sweep",
      options.add_count(parser, "--count", ("How many ops (default: %d)."):format(DEFAULT_COUNT)),
      parser:option("--dtype", "Repeat it for several (default: float32 and float16)."):argname("DTYPE"):count("*")
        :convert(usage.one_of("dtype", SWEEP_DTYPES)),
      options.add_count(parser, "--max-mb", ("The most that an op's tensors take (default: %d)."):format(DEFAULT_MB)))
    options.add_engine(parser)
    options.add_model(parser)
    options.add_output_file(parser)
  end,

  run = function(args)
    local engine = options.new_engine(args)
    if #args.models > 0 then return of_models(engine, args) end
    return of_sweep(engine, args)
  end,
}
