-- What a reader must know to trust a report: which figures are guesses, which are measured, and what to do about it.
local device_notes = require("opcost.report.notes.devices")
local op_types = require("opcost.report.op_types")
local opcost = require("opcost")
local range = require("opcost.report.range")
local selection = require("opcost.report.nodes.selection")
local units = require("opcost.report.units")
local unused = require("opcost.report.notes.unused")
local wording = require("opcost.report.words")
local xla_notes = require("opcost.report.notes.xla")

local notes = {}

---@class opcost.Subject
---@field engine opcost.Engine
---@field model opcost.Model

local MOST_REASONS = 3

local some_of, quoted = wording.some_of, wording.quoted

---@param list string[]
---@param more string[]
local function add_all(list, more) table.move(more, 1, #more, #list + 1, list) end

---@param summary table
---@return boolean
local function has_unknown_sizes(summary) return #summary.unbound_dims > 0 or summary.unknown_sizes ~= nil end

---@param op string one that has no cost rule
---@param view opcost.Subject
---@return string
local function advice_for(op, view)
  if view.model:info().format == "records" then
    local dialect = op_types.dialect_with_rule(view.engine, op, "cost")
    if dialect and dialect ~= opcost.dialects[1] then
      return ([[For the %s op %s, a record needs "dialect": "%s".]]):format(dialect, op, dialect)
    end
  end
  return "To write one: opcost new NAME --op " .. quoted(op)
end

---@param unruled table[] the report's `unruled_ops`
---@param view opcost.Subject
---@return string?
local function unruled_note(unruled, view)
  if #unruled == 0 then return nil end
  local words = {}
  for i, entry in ipairs(unruled) do words[i] = ("%s (%s)"):format(entry.op, units.plural(entry.nodes, "node")) end
  local advice = advice_for(unruled[1].op, view)
  return ("No cost rule for %s: only inputs and outputs count. %s"):format(some_of(words), advice)
end

---@param figures opcost.Figures
---@return string?
local function marked_note(figures)
  if figures.totals.inaccurate_nodes == 0 then return nil end
  local marked = figures:marked()
  local reasons, words = figures:groups("reason", marked), {}
  for i, reason in ipairs(selection.sort_by(reasons, function(group) return group.spent end, MOST_REASONS)) do
    words[i] = ("%s (%s)"):format(reason.name, units.exact(reason.nodes))
  end
  if #reasons > MOST_REASONS then words[#words + 1] = "and others" end
  local share = units.share(figures:spent_by(marked), figures.spent)
  if share == "-" then share = "none" end
  local nodes = units.plural(#marked, "node")
  local note = ("~ marks a guess: %s of the total, in %s. Why: %s."):format(share, nodes, table.concat(words, "; "))
  if figures.totals.measured_nodes > 0 then note = note .. " Of a measured node, only the counts are a guess." end
  if not has_unknown_sizes(figures.summary) then return note end
  return note .. " That share is of the work as counted: the real work may be many times the total."
end

---@param summary table
---@return string?
local function measured_note(summary)
  local measured, nodes = summary.totals.measured_nodes, summary.totals.nodes
  if measured == 0 then return nil end
  return ("Measured, not estimated: %s of %s."):format(units.exact(measured), units.plural(nodes, "node"))
end

---@param unmatched string[]
---@return string?
local function unmatched_note(unmatched)
  if #unmatched == 0 then return nil end
  return ("No node matches %s: %s."):format(units.plural(#unmatched, "measurement"), some_of(unmatched))
end

---@param mismatched? string[]
---@return string?
local function mismatched_note(mismatched)
  if not mismatched then return nil end
  local text = "The profile has other shapes for %s, whose times are not used: %s. "
    .. "Bind the dims as they were profiled, and profile with graph optimisation off."
  return text:format(units.plural(#mismatched, "node"), some_of(mismatched))
end

---@param count? integer
---@return string?
local function unentered_note(count)
  if not count then return nil end
  local text = "These rules do not enter calls, loops or branches (%s), so the total is not that of a run. "
    .. "Add --rules inline to enter them, and to keep to what the outputs need."
  return text:format(units.plural(count, "node"))
end

---What the user may have left out or misspelt.
---@param figures opcost.Figures
---@param view opcost.Subject
---@return string[] sentences
function notes.gaps(figures, view)
  local summary, gaps = figures.summary, unused(figures, view.engine)
  add_all(gaps, summary.notes or {})
  add_all(gaps, summary.rewrite_notes or {})
  gaps[#gaps + 1] = unentered_note(summary.unentered_nodes)
  gaps[#gaps + 1] = unmatched_note(summary.unmatched_measurements)
  gaps[#gaps + 1] = mismatched_note(summary.mismatched_measurements)
  if has_unknown_sizes(summary) then
    add_all(gaps, require("opcost.report.notes.unknown_sizes")(summary, view.model))
  end
  add_all(gaps, xla_notes(figures, view.model))
  gaps[#gaps + 1] = unruled_note(summary.unruled_ops, view)
  return gaps
end

---@param figures opcost.Figures
---@param view opcost.Subject
---@return string[] sentences
function notes.of(figures, view)
  local summary, all = figures.summary, {}
  if summary.not_calibrated then
    all[1] = ("%s is not calibrated: its times come from a datasheet. 'opcost fit' calibrates it to measurements.")
      :format(summary.device)
  end
  all[#all + 1] = range.note(summary)
  all[#all + 1] = measured_note(summary)
  all[#all + 1] = device_notes.overlap(figures)
  all[#all + 1] = device_notes.unplaced(figures, view.model)
  add_all(all, notes.gaps(figures, view))
  all[#all + 1] = marked_note(figures)
  return all
end

---What was estimated, and how.
---@param summary table
---@return string
function notes.title(summary)
  local model = summary.model
  if summary.rewrites then model = ("%s (rewritten: %s)"):format(model, table.concat(summary.rewrites, ", ")) end
  return ("%s on %s with %s"):format(model, summary.device, table.concat(summary.rules, " + "))
end

return notes
