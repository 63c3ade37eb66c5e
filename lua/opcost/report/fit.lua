-- What `opcost fit` prints: a table or JSON, and a CSV row for each measurement.
local Page = require("opcost.report.page")
local errors = require("opcost.report.errors")
local json = require("opcost.json")
local lists = require("opcost.lists")
local score = require("opcost.fit.score")
local spreadsheet = require("opcost.report.spreadsheet")
local units = require("opcost.report.units")

local report = {}

---@class opcost.Fitted
---@field engine opcost.Engine
---@field data opcost.fit.Dataset
---@field result opcost.fit.Result
---@field preamble? opcost.Preamble
---@field advice? string how to use the device file

local STAGES = {
  { key = "roofline", title = "plain roofline" },
  { key = "before", title = "before" },
  { key = "held_out", title = "after, held out" },
  { key = "after", title = "after, as fitted" },
}
local PREDICTION_FIELDS = {
  "kind", "group", "case", "place", "fold", "measured_ns", "before_ns", "after_ns", "held_out_ns", "subject",
  "roofline_ns",
}
local HELD_OUT = "Held out: predicted from a fit to the other %d of %d folds. An op or an architecture is in one fold."
local DOUBTS = {
  { status = "unused", title = "Unchanged, as no measured time depends on them" },
  { status = "undetermined", title = "Not determined by this data, so not to be trusted one by one" },
  { status = "at_bound", title = "Stopped at a bound" },
}

---@param fitted opcost.Fitted
---@return table
local function document_of(fitted)
  local result = fitted.result
  local document = fitted.preamble --[[@as table]]
  document.params = result.params
  document.folds = result.folds
  document.rounds = result.rounds
  for _, kind in ipairs(score.KINDS) do
    local by_stage = {}
    for _, stage in ipairs(STAGES) do
      local times = result[stage.key]
      if times then
        local all, groups = score.of(fitted.data.samples, times, kind)
        by_stage[stage.key] = all and { all = all, groups = groups }
      end
    end
    document[kind .. "s"] = by_stage.before and by_stage
  end
  return document
end

---@param page opcost.Page
---@param params opcost.fit.Param[]
local function list_params(page, params)
  page:table({
    Page.column("Parameter", "name"),
    Page.column("Start", "start", units.six_digits),
    Page.column("Fitted", "value", units.six_digits),
    Page.column("Measurements", "samples", units.exact),
  }, lists.filter(params, function(param) return param.status ~= "unused" end))
  for _, doubt in ipairs(DOUBTS) do
    local doubtful = lists.filter(params, function(param) return param.status == doubt.status end)
    local names = table.concat(lists.pluck(doubtful, "name"), ", ")
    if #doubtful > 0 then page:notes { ("%s: %s."):format(doubt.title, names) } end
  end
end

---@param page opcost.Page
---@param kind "op"|"model"
---@param by_stage table<string, { all: opcost.fit.Errors }>
local function list_errors(page, kind, by_stage)
  local rows = {}
  for _, stage in ipairs(STAGES) do
    local found = by_stage[stage.key]
    if found then table.insert(rows, setmetatable({ name = stage.title }, { __index = found.all })) end
  end
  errors.table(page, kind, rows)
end

---@param out opcost.Out
---@param fitted opcost.Fitted
function report.table(out, fitted)
  local page, document = Page.new(out), document_of(fitted)
  page:heading(("%s, fitted to %s"):format(errors.title(document), units.plural(#fitted.data.samples, "measurement")))
  list_params(page, document.params)
  for _, kind in ipairs(score.KINDS) do
    local by_stage = document[kind .. "s"]
    if by_stage then list_errors(page, kind, by_stage) end
  end
  errors.footnotes(page, document)
  if document.folds == 0 then
    page:say("Nothing was held out, so expect more error on other data.", "dim")
  else
    page:say(HELD_OUT:format(document.folds - 1, document.folds), "dim")
  end
  page:say(fitted.advice or "Nothing was saved; -o FILE writes the device.")
end

---@param out opcost.Out
---@param fitted opcost.Fitted
function report.json(out, fitted)
  out.write(json.encode(document_of(fitted)), "\n")
end

---@param out opcost.Out
---@param fitted opcost.Fitted
function report.predictions(out, fitted)
  local result = fitted.result
  local write = spreadsheet.begin(out, PREDICTION_FIELDS)
  for i, sample in ipairs(fitted.data.samples) do
    write({
      fold = result.fold[i],
      before_ns = result.before[i],
      after_ns = result.after[i],
      held_out_ns = result.held_out and result.held_out[i],
      roofline_ns = result.roofline[i],
    }, sample)
  end
end

return report
