-- What `opcost score` prints: a table, JSON, or a CSV row for each measurement.
local Page = require("opcost.report.page")
local json = require("opcost.json")
local score = require("opcost.fit.score")
local spreadsheet = require("opcost.report.spreadsheet")
local units = require("opcost.report.units")

local report = {}

---@class opcost.Scored
---@field engine opcost.Engine
---@field data opcost.fit.Data
---@field times integer[] predicted
---@field worst integer how many cases to list

report.TITLES = { op = "Ops", model = "Models" }
report.CASE_FIELDS = { "kind", "group", "case", "place", "measured_ns", "predicted_ns", "error" }

---@param share number
---@return string
local function percent(share) return units.share(share, 1) end

---@param share number
---@return string
local function signed_percent(share) return ("%+.1f%%"):format(100 * share) end

---@param ... opcost.Column those that say what a row is
---@return opcost.Column[] for rows that are opcost.fit.Errors
function report.error_columns(...)
  local columns = { ... }
  return table.move({
    Page.column("Count", "count", units.exact), Page.column("Mean", "mean", percent),
    Page.column("Median", "median", percent), Page.column("90th", "p90", percent),
    Page.column("Worst", "worst", percent), Page.column("Bias", "bias", signed_percent),
  }, 1, 6, #columns + 1, columns)
end

---@param sample opcost.fit.Sample
---@param time_ns integer
---@return table
function report.case(sample, time_ns)
  return { kind = sample.kind, group = sample.group, case = sample.case, place = sample.place,
    measured_ns = sample.measured_ns, predicted_ns = time_ns, error = score.error(sample, time_ns) }
end

---The start of a JSON report: what was compared with what.
---@param engine opcost.Engine
---@param data opcost.fit.Data
---@return table
function report.preamble(engine, data)
  local summary = data.samples[1].model:estimate():summary()
  local inaccurate = 0
  for _, sample in ipairs(data.samples) do
    if sample.inaccurate then inaccurate = inaccurate + 1 end
  end
  return { version = 1, device = engine:device().name, rules = summary.rules, left_out = data.left_out,
    inaccurate = inaccurate }
end

---@param page opcost.Page
---@param whole table from `preamble`
function report.notes(page, whole)
  page:gap()
  page:say("An error is |predicted / measured - 1|. Bias is the median with its sign.", "dim")
  for _, entry in ipairs(whole.left_out) do
    page:say(("Left out: %s with %s."):format(units.plural(entry.count, "measurement"), entry.reason), "yellow")
  end
  if whole.inaccurate > 0 then
    page:say(("Marked as guesses: %s. 'opcost estimate' and 'opcost ops' say why.")
      :format(units.plural(whole.inaccurate, "prediction")), "yellow")
  end
end

---@param scored opcost.Scored
---@return table
local function gather(scored)
  local data, times = scored.data, scored.times
  local whole = report.preamble(scored.engine, data)
  for _, kind in ipairs(score.KINDS) do
    local all, groups = score.of(data.samples, times, kind)
    local worst = {}
    for rank, i in ipairs(score.worst(data.samples, times, kind, scored.worst)) do
      worst[rank] = report.case(data.samples[i], times[i])
      worst[rank].rule = data:rule_of(data.samples[i])
    end
    whole[kind .. "s"] = all and { all = all, groups = groups, worst = worst }
  end
  return whole
end

---@param page opcost.Page
---@param cases table[]
local function list_worst(page, cases)
  page:heading("Furthest off")
  for _, case in ipairs(cases) do
    page:say(case.case, nil, ("%9s  "):format(signed_percent(case.error)))
    page:say(("%s predicted by %s; %s measured in %s"):format(units.time(case.predicted_ns), case.rule or "no rule",
      units.time(case.measured_ns), case.place), "dim", (" "):rep(11))
  end
end

---@param out opcost.Out
---@param scored opcost.Scored
function report.table(out, scored)
  local page, whole = Page.new(out), gather(scored)
  page:heading(("%s on %s, against %s"):format(table.concat(whole.rules, " + "), whole.device,
    units.plural(#scored.times, "measurement")))
  for _, kind in ipairs(score.KINDS) do
    local part = whole[kind .. "s"]
    if part then
      part.all.name = "all"
      table.insert(part.groups, 1, part.all)
      page:table(report.error_columns(Page.column(report.TITLES[kind], "name")), part.groups)
      list_worst(page, part.worst)
    end
  end
  report.notes(page, whole)
end

---@param out opcost.Out
---@param scored opcost.Scored
function report.json(out, scored)
  out.write(json.encode(gather(scored)), "\n")
end

---@param out opcost.Out
---@param scored opcost.Scored
function report.csv(out, scored)
  local write = spreadsheet.begin(out, report.CASE_FIELDS)
  for i, sample in ipairs(scored.data.samples) do write(report.case(sample, scored.times[i])) end
end

return report
