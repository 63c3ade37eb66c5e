-- What `opcost fit` prints: a table or JSON, and a CSV row for each measurement.
local Page = require("opcost.report.page")
local json = require("opcost.json")
local score = require("opcost.fit.score")
local scoring = require("opcost.report.score")
local spreadsheet = require("opcost.report.spreadsheet")
local units = require("opcost.report.units")

local report = {}

---@class opcost.Fitted
---@field engine opcost.Engine
---@field data opcost.fit.Data
---@field result opcost.fit.Result
---@field preamble? table what was compared with what, as the report begins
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
local function gather(fitted)
  local result = fitted.result
  local whole = fitted.preamble --[[@as table]]
  whole.params, whole.folds, whole.rounds = result.params, result.folds, result.rounds
  for _, kind in ipairs(score.KINDS) do
    local part = {}
    for _, stage in ipairs(STAGES) do
      local times = result[stage.key]
      if times then
        local all, groups = score.of(fitted.data.samples, times, kind)
        part[stage.key] = all and { all = all, groups = groups }
      end
    end
    whole[kind .. "s"] = part.before and part
  end
  return whole
end

---@param value number
---@return string
local function figure(value) return ("%.6g"):format(value) end

---@param page opcost.Page
---@param params opcost.fit.Param[]
local function list_params(page, params)
  local used = {}
  for _, param in ipairs(params) do
    if param.status ~= "unused" then table.insert(used, param) end
  end
  page:table({ Page.column("Parameter", "name"), Page.column("Start", "start", figure),
    Page.column("Fitted", "value", figure), Page.column("Measurements", "samples", units.exact) }, used)
  for _, doubt in ipairs(DOUBTS) do
    local names = {}
    for _, param in ipairs(params) do
      if param.status == doubt.status then table.insert(names, param.name) end
    end
    if names[1] then
      page:gap()
      page:say(("%s: %s."):format(doubt.title, table.concat(names, ", ")), "yellow")
    end
  end
end

---@param page opcost.Page
---@param whole table
local function list_errors(page, whole)
  for _, kind in ipairs(score.KINDS) do
    local part, rows = whole[kind .. "s"] or {}, {}
    for _, stage in ipairs(STAGES) do
      local errors = part[stage.key]
      if errors then table.insert(rows, setmetatable({ name = stage.title }, { __index = errors.all })) end
    end
    if rows[1] then page:table(scoring.error_columns(Page.column(scoring.TITLES[kind], "name")), rows) end
  end
end

---@param out opcost.Out
---@param fitted opcost.Fitted
function report.table(out, fitted)
  local page, whole = Page.new(out), gather(fitted)
  page:heading(("%s on %s, fitted to %s"):format(table.concat(whole.rules, " + "), whole.device,
    units.plural(#fitted.data.samples, "measurement")))
  list_params(page, whole.params)
  list_errors(page, whole)
  scoring.notes(page, whole)
  if whole.folds == 0 then
    page:say("Nothing was held out, so expect more error on other data.", "dim")
  else
    page:say(HELD_OUT:format(whole.folds - 1, whole.folds), "dim")
  end
  page:say(fitted.advice or "Nothing was saved; -o FILE writes the device.")
end

---@param out opcost.Out
---@param fitted opcost.Fitted
function report.json(out, fitted)
  out.write(json.encode(gather(fitted)), "\n")
end

---@param out opcost.Out
---@param fitted opcost.Fitted
function report.predictions(out, fitted)
  local result = fitted.result
  local write = spreadsheet.begin(out, PREDICTION_FIELDS)
  for i, sample in ipairs(fitted.data.samples) do
    write(setmetatable({ fold = result.fold[i], before_ns = result.before[i], after_ns = result.after[i],
      held_out_ns = result.held_out and result.held_out[i], roofline_ns = result.roofline[i] }, { __index = sample }))
  end
end

return report
