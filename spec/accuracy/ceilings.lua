-- The ceilings on a card's errors. Each line of spec/accuracy/CARD.tsv has a group's kind, name, error and bias.
local groups = require("spec.accuracy.groups")
local lists = require("opcost.lists")

local ceilings = {}

ceilings.CARDS = { "h100", "h200" }

-- Percentage points between a figure and the ceiling that is written for it. With more, bench/mutate.lua finds
-- parameters that can be tripled unnoticed.
local MARGIN = 0.1
local FIGURES = { "error", "bias" }
local HEADER = "kind\tgroup\tmean error, %\tmean bias, %"

local function path_of(card) return ("spec/accuracy/%s.tsv"):format(card) end

---By kind and then by name, each group's ceilings on `error` and `bias`.
function ceilings.read(card)
  local limits = {}
  for _, kind in ipairs(groups.KINDS) do limits[kind] = {} end
  for line in io.lines(path_of(card)) do
    local kind, name, mean_error, bias = line:match("^(.-)\t(.-)\t([%d.]+)\t([%d.]+)")
    if kind then limits[kind][name] = { error = tonumber(mean_error), bias = tonumber(bias) } end
  end
  return limits
end

---Sets each ceiling of the card just above what these predicted times give.
function ceilings.write(card, samples, times)
  local members = groups.of(samples)
  local lines = { HEADER }
  for _, kind in ipairs(groups.KINDS) do
    for _, name in ipairs(lists.sorted_keys(members[kind])) do
      local figures = groups.figures(members[kind][name], samples, times)
      lines[#lines + 1] = ("%s\t%s\t%.2f\t%.2f"):format(kind, name, figures.error + MARGIN, figures.bias + MARGIN)
    end
  end
  local file <close> = assert(io.open(path_of(card), "w"))
  assert(file:write(table.concat(lines, "\n"), "\n"))
end

local function add_breaches(breaches, name, figures, limit)
  for _, figure in ipairs(FIGURES) do
    if figures[figure] > limit[figure] then
      local words = "%s: its %s is %.2f%%, above the ceiling of %.2f%%"
      breaches[#breaches + 1] = words:format(name, figure, figures[figure], limit[figure])
    end
  end
end

---A sentence for each ceiling that the times break. `limits` and `members` are those of one kind of group.
function ceilings.breaches(limits, members, samples, times)
  local breaches = {}
  for _, name in ipairs(lists.sorted_keys(members)) do
    if limits[name] then
      add_breaches(breaches, name, groups.figures(members[name], samples, times), limits[name])
    else
      breaches[#breaches + 1] = name .. ": it has no ceiling"
    end
  end
  for _, name in ipairs(lists.sorted_keys(limits)) do
    if not members[name] then breaches[#breaches + 1] = name .. ": it has a ceiling, and no measurement" end
  end
  return breaches
end

---The same for every kind of group. `limits` is from `read`, and `members` from `groups.of`.
function ceilings.all_breaches(limits, members, samples, times)
  local all = {}
  for _, kind in ipairs(groups.KINDS) do
    local breaches = ceilings.breaches(limits[kind], members[kind], samples, times)
    table.move(breaches, 1, #breaches, #all + 1, all)
  end
  return all
end

return ceilings
