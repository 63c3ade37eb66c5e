-- opcost sweep: one model, loaded once, at every combination of some devices, rewrites, parameters and dims.
local options = require("opcost.cli.options")
local ranges = require("opcost.cli.commands.sweep.ranges")
local report = require("opcost.report.sweep")
local run = require("opcost.cli.commands.sweep.run")
local usage = require("opcost.cli.usage")

local NS_IN = { ns = 1, us = 1e3, ["µs"] = 1e3, ["μs"] = 1e3, ms = 1e6, s = 1e9 }

---@param text string
---@return number[]|string|nil
local function sizes_or_formula(text) return ranges.of(options.size)(text) or options.formula(text) end

---@param word string
---@return number? nanoseconds
local function deadline_of(word)
  local figure, unit = word:lower():match("^(.*[%d.])%s*(%D+)$")
  local number = figure and options.number(figure)
  if number and number > 0 and NS_IN[unit] then return number * NS_IN[unit] end
  return nil
end

---@param word string
---@return string[]
local function factors_of(word)
  return options.list(word, "*,", function(name) return name:match("^%s*(.-)%s*$") end) --[[@as string[] ]]
end

---@type opcost.Command
return {
  usage = "MODEL [options]",
  examples = {
    "opcost sweep resnet50.onnx --dim batch=1..4096:x2 --device h100,h200 -o curves.html",
    "opcost sweep bert_base.onnx --dim batch=1,8,32 --dim sequence=128..512:128 --per 'batch*sequence'",
    "opcost sweep llama.pt2 --precision bfloat16,fp8 --parallel tensor=1..8:x2",
    "opcost sweep resnet50.onnx --largest batch --deadline 20ms --device h100,l4",
    "opcost sweep step.onnx --dim batch=8 --dim past=512..1023 --sum past",
  },

  define = function(parser)
    parser:argument("model", "A model file, or a SavedModel folder.")
    local engine, model = options.add_engine(parser), options.add_model(parser)
    engine.device:count("*"):argname("NAME[,NAME...]"):description("Devices, by name or file (default: h100).")
    engine.set:argname("NAME=VALUES"):description("A rule parameter's values, written as for --dim.")
      :convert(options.setting("--set", "share=0.5,0.8 or share=0.1..1:0.1", ranges.of(options.number)))
    model.dim:argname("NAME=VALUES")
      :description("A dim's values: a list (1,2,4), a range (1..8), with a step (64..512:64) or a factor (1..256:x2). "
        .. "A formula such as past+1 follows the other dims.")
      :convert(options.setting("--dim", "batch=1,2,4 or batch=8..64:8 or batch=1..256:x2", sizes_or_formula))
    parser:group("Planning",
      parser:option("--per", "Throughput counts the product of these dims (default: the first input's first dim).")
        :argname("DIM[*DIM...]"):convert(factors_of),
      parser:option("--sum", "Add up the points along this dim, as if they ran one after another."):argname("DIM"),
      parser:option("--largest", "Find the largest size of this dim that fits in memory and meets the deadline.")
        :argname("DIM"),
      parser:option("--deadline", "The most that a run may take, such as 50ms."):argname("TIME")
        :convert(usage.converter("--deadline", "a time with its unit, such as 50ms, 800us or 2s", deadline_of)))
    options.add_output(parser, { "table", "json", "csv", "html" })
    options.add_quiet(parser)
  end,

  run = function(args)
    local sweep, failure = run(args)
    return {
      write = function(out, format) report[format](out, sweep) end,
      notes = report.notes(sweep),
      has_notes = { table = true, html = true },
      failure = failure,
    }
  end,
}
