-- A language model's generation as a table, JSON or CSV.
local Page = require("opcost.report.page")
local json = require("opcost.json")
local notes = require("opcost.report.notes")
local range = require("opcost.report.range")
local spreadsheet = require("opcost.report.spreadsheet")
local sums = require("opcost.report.sums")
local units = require("opcost.report.units")
local wording = require("opcost.report.words")

local report = {}

local CSV_FIELDS = {
  "phase", "cached", "count", "time_ns", "ops", "macs", "read_bytes", "written_bytes", "peak_bytes", "inaccurate",
}

---@class opcost.Generation
---@field models string[] the prefill graph, and the step graph if it is another
---@field device string
---@field rules string[]
---@field rewrites? string[]
---@field memory_bytes? integer the device's
---@field batch integer
---@field prompt integer
---@field tokens integer made for each sequence: one by the prefill, and one by each step
---@field prefill opcost.Totals
---@field steps opcost.Step[]
---@field has_ranges boolean the rules were fitted, so the times' ranges mean something
---@field notes string[]

---@class opcost.GenerationFigures
---@field first_token_ns integer
---@field later_token_ns number the mean
---@field tokens_per_second number of all the sequences, with the time of the prompt
---@field totals opcost.Totals
---@field fits? boolean

---@param generation opcost.Generation
---@return opcost.GenerationFigures
---@return opcost.Totals decoding of all the steps
local function figures_of(generation)
  local decoding = sums.of(generation.steps)
  local totals = sums.of { { totals = generation.prefill, count = 1 }, { totals = decoding, count = 1 } }
  return {
    first_token_ns = generation.prefill.time_ns,
    later_token_ns = decoding.time_ns / (generation.tokens - 1),
    tokens_per_second = units.per_second((generation.batch + 0.0) * generation.tokens, totals.time_ns),
    totals = totals,
    fits = generation.memory_bytes and totals.peak_bytes <= generation.memory_bytes,
  }, decoding
end

---@param generation opcost.Generation
---@return opcost.Headline[]
local function headlines_of(generation)
  local figures, decoding = figures_of(generation)
  local steps = generation.steps
  local first, last, totals = steps[1].totals, steps[#steps].totals, figures.totals
  local lines = {}
  local function add(label, figure, guess, detail)
    table.insert(lines, { label = label, figure = units.marked(figure, guess.inaccurate), detail = detail })
  end
  local function add_time(label, times, count, detail)
    local low, high = times.time_low_ns / count, times.time_high_ns / count
    local words = generation.has_ranges and range.words { time_low_ns = low, time_high_ns = high }
    add(label, units.time(times.time_ns / count), times, words and ("(%s) %s"):format(words, detail) or detail)
  end
  local prompt = units.plural(generation.prompt, "token")
  add_time("First token", generation.prefill, 1, "after a prompt of " .. prompt)
  local trend = ("on average; %s at first and %s at last"):format(units.time(first.time_ns), units.time(last.time_ns))
  add_time("Each later token", decoding, generation.tokens - 1, trend)
  local sequences, tokens = units.plural(generation.batch, "sequence"), units.plural(generation.tokens, "token")
  add_time("Whole time", totals, 1, ("for %s of %s"):format(sequences, tokens))
  local own_rate = units.count(units.per_second(1, figures.later_token_ns))
  local rate_detail = ("in all; %s for one sequence after its first"):format(own_rate)
  add("Tokens a second", units.count(figures.tokens_per_second), totals, rate_detail)
  local verdict = generation.memory_bytes and wording.fit_in_memory(totals.peak_bytes, generation.memory_bytes)
  add("Peak memory", units.bytes(totals.peak_bytes), totals, verdict or "")
  return lines
end

---@param out opcost.Out
---@param generation opcost.Generation
function report.table(out, generation)
  local page = Page.new(out)
  page:heading(notes.title {
    model = table.concat(generation.models, " and "), device = generation.device, rules = generation.rules,
    rewrites = generation.rewrites,
  })
  local figure = { title = "", cell = function(line) return line.figure end }
  page:table({ Page.column("", "label"), figure, Page.column("", "detail") }, headlines_of(generation))
  page:notes(generation.notes)
end

---@param out opcost.Out
---@param generation opcost.Generation
function report.json(out, generation)
  local document = { version = 1 }
  for field, value in pairs(generation) do document[field] = value end
  for field, value in pairs((figures_of(generation))) do document[field] = value end
  document.has_ranges = nil
  out.write(json.encode(document), "\n")
end

---@param out opcost.Out
---@param generation opcost.Generation
function report.csv(out, generation)
  local write = spreadsheet.begin(out, CSV_FIELDS)
  write({ phase = "prefill", cached = 0, count = 1 }, generation.prefill)
  for _, step in ipairs(generation.steps) do
    write({ phase = "step", cached = step.cached, count = step.count }, step.totals)
  end
end

return report
