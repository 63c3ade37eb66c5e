-- What the reports of `score` and `fit` share: the statistics of errors, and what was compared with what.
local Page = require("opcost.report.page")
local lists = require("opcost.lists")
local units = require("opcost.report.units")

local errors = {}

local TITLES = { op = "Ops", model = "Models" }

---@param share number
---@return string
function errors.signed_percent(share) return ("%+.1f%%"):format(100 * share) end

---@param page opcost.Page
---@param kind "op"|"model"
---@param rows table[] each is an opcost.fit.Errors with a `name`
function errors.table(page, kind, rows)
  page:table({
    Page.column(TITLES[kind], "name"),
    Page.column("Count", "count", units.exact),
    Page.column("Mean", "mean", units.percent),
    Page.column("Median", "median", units.percent),
    Page.column("90th", "p90", units.percent),
    Page.column("Worst", "worst", units.percent),
    Page.column("Bias", "bias", errors.signed_percent),
  }, rows)
end

---The start of a JSON report.
---@class opcost.Preamble
---@field version integer
---@field device string
---@field rules string[]
---@field left_out { reason: string, count: integer }[]
---@field inaccurate integer how many predictions are guesses

---@param engine opcost.Engine
---@param data opcost.fit.Dataset
---@return opcost.Preamble
function errors.preamble(engine, data)
  return {
    version = 1,
    device = engine:device().name,
    rules = data.samples[1].model:estimate():summary().rules,
    left_out = data.left_out,
    inaccurate = #lists.filter(data.samples, function(sample) return sample.inaccurate end),
  }
end

---@param preamble opcost.Preamble
---@return string # such as "gpu on h100"
function errors.title(preamble) return ("%s on %s"):format(table.concat(preamble.rules, " + "), preamble.device) end

---@param preamble opcost.Preamble
---@return string[] # sentences on what was left out, and on what is a guess
function errors.notes(preamble)
  local notes = lists.map(preamble.left_out, function(entry)
    return ("Left out: %s with %s."):format(units.plural(entry.count, "measurement"), entry.reason)
  end)
  if preamble.inaccurate == 0 then return notes end
  local guesses = units.plural(preamble.inaccurate, "prediction")
  notes[#notes + 1] = ("Marked as guesses: %s. 'opcost estimate' and 'opcost ops' say why."):format(guesses)
  return notes
end

---@param page opcost.Page
---@param preamble opcost.Preamble
function errors.footnotes(page, preamble)
  page:gap()
  page:say("An error is |predicted / measured - 1|. Bias is the median with its sign.", "dim")
  for _, note in ipairs(errors.notes(preamble)) do page:say(note, "yellow") end
end

return errors
