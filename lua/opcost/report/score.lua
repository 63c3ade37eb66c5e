-- What `opcost score` prints: a table, JSON, or a CSV row for each measurement.
local Page = require("opcost.report.page")
local errors = require("opcost.report.errors")
local json = require("opcost.json")
local lists = require("opcost.lists")
local score = require("opcost.fit.score")
local spreadsheet = require("opcost.report.spreadsheet")
local units = require("opcost.report.units")

local report = {}

---@class opcost.Scored
---@field engine opcost.Engine
---@field data opcost.fit.Dataset
---@field times integer[] predicted
---@field worst integer how many cases to list

local CASE_FIELDS = { "kind", "group", "case", "place", "measured_ns", "predicted_ns", "error" }

---@param sample opcost.fit.Sample
---@param time_ns integer
---@return table
local function case_of(sample, time_ns)
  return {
    kind = sample.kind,
    group = sample.group,
    case = sample.case,
    place = sample.place,
    measured_ns = sample.measured_ns,
    predicted_ns = time_ns,
    error = score.error(sample, time_ns),
  }
end

---@param scored opcost.Scored
---@return table
local function document_of(scored)
  local data, times = scored.data, scored.times
  local document = errors.preamble(scored.engine, data) --[[@as table]]
  for _, kind in ipairs(score.KINDS) do
    local all, groups = score.of(data.samples, times, kind)
    local worst = {}
    for rank, i in ipairs(score.worst(data.samples, times, kind, scored.worst)) do
      worst[rank] = case_of(data.samples[i], times[i])
      worst[rank].rule = data:rule_of(data.samples[i])
    end
    document[kind .. "s"] = all and { all = all, groups = groups, worst = worst }
  end
  return document
end

---@param page opcost.Page
---@param cases table[]
local function list_worst(page, cases)
  page:heading("Furthest off")
  for _, case in ipairs(cases) do
    local lead = ("%9s  "):format(errors.signed_percent(case.error))
    local predicted = ("%s predicted by %s"):format(units.time(case.predicted_ns), case.rule or "no rule")
    local measured = ("%s measured in %s"):format(units.time(case.measured_ns), case.place)
    page:say(case.case, nil, lead)
    page:say(predicted .. "; " .. measured, "dim", (" "):rep(#lead))
  end
end

---@param out opcost.Out
---@param scored opcost.Scored
function report.table(out, scored)
  local page, document = Page.new(out), document_of(scored)
  page:heading(("%s, against %s"):format(errors.title(document), units.plural(#scored.times, "measurement")))
  for _, kind in ipairs(score.KINDS) do
    local part = document[kind .. "s"]
    if part then
      part.all.name = "all"
      errors.table(page, kind, lists.joined({ part.all }, part.groups))
      list_worst(page, part.worst)
    end
  end
  errors.footnotes(page, document)
end

---@param out opcost.Out
---@param scored opcost.Scored
function report.json(out, scored)
  out.write(json.encode(document_of(scored)), "\n")
end

---@param out opcost.Out
---@param scored opcost.Scored
function report.csv(out, scored)
  local write = spreadsheet.begin(out, CASE_FIELDS)
  for i, sample in ipairs(scored.data.samples) do write(case_of(sample, scored.times[i])) end
end

return report
