-- opcost records: op records to time on a device, from a sweep or from models.
local json = require("opcost.json")
local models = require("opcost.cli.models")
local options = require("opcost.cli.options")
local output = require("opcost.cli.output")
local sweep = require("opcost.fit.op_sweep")
local usage = require("opcost.cli.usage")

local SWEEP_DTYPES = { "float32", "float16", "bfloat16", "float64" }
local DEFAULT_DTYPES = { "float32", "float16" }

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
      parser:option("--count", "How many ops (default: 1500).", "1500"):argname("N"):show_default(false)
        :convert(usage.count("--count")),
      parser:option("--dtype", "Repeat it for several (default: float32 and float16)."):argname("DTYPE"):count("*")
        :convert(usage.one_of("dtype", SWEEP_DTYPES)),
      parser:option("--max-mb", "The most that an op's tensors take (default: 512).", "512"):argname("N")
        :show_default(false):convert(usage.count("--max-mb")))
    options.add_engine(parser)
    options.add_model(parser)
    parser:option("-o --output", "Write to this file, whole or not at all."):argname("FILE")
  end,

  run = function(args)
    local engine, opened = options.new_engine(args), {}
    for i, path in ipairs(args.models) do opened[i] = models.read(engine, path, args) end
    output.to(args.output, function(out)
      local write = distinct_writer(out)
      for _, model in ipairs(opened) do
        local report = models.bind(model, args, opened):estimate()
        require("opcost.fit.data.runs").require_bound(report:summary(), "give it with --dim or --input")
        write_kernels(report, write)
      end
      if args.models[1] then return end
      engine:set_rules { "roofline" } -- Sizes alone decide the sweep, so it is the same for every device.
      local dtypes = args.dtype[1] and args.dtype or DEFAULT_DTYPES
      sweep(engine, { count = args.count, dtypes = dtypes, max_bytes = args.max_mb * 1e6 }, write)
    end)
  end,
}
