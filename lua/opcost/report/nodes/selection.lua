-- Which nodes and groups a report shows, and in what order.
local selection = {}

---@class opcost.Choice
---@field filter string[] patterns; a node that matches any is kept
---@field marked? boolean
---@field critical_path? boolean
---@field group? string one of GROUPS
---@field depth? integer of a scope
---@field fold? boolean repeated blocks of a scope are one group
---@field sort? string one of SORTS
---@field top? integer

selection.GROUPS = { "op", "scope", "class", "function", "family", "rule", "device", "phase", "stream" }
selection.SORTS = { "time", "flops", "ops", "macs", "traffic", "output", "name", "schedule" }

local SORT_FIELDS = {
  time = "spent", flops = "ops", ops = "ops", macs = "macs", traffic = "traffic_bytes", output = "output_bytes",
  name = "name",
}

---@param filter string
---@param subject string
---@return boolean whether the parts of `filter` between its stars occur in `subject`, in order
local function matches(filter, subject)
  local last = 0 ---@type integer?
  for part in filter:gmatch("[^*]+") do
    last = select(2, subject:find(part, last + 1, true))
    if not last then return false end
  end
  return true
end

---@param figures opcost.Figures
---@param filters string[]
---@param i integer
---@return boolean
local function passes(figures, filters, i)
  for _, filter in ipairs(filters) do
    filter = filter:lower()
    if matches(filter, figures.column.name[i]:lower()) or matches(filter, figures.column.op[i]:lower()) then
      return true
    end
  end
  return #filters == 0
end

---@param choice opcost.Choice
---@return boolean
function selection.narrows(choice)
  return #choice.filter > 0 or choice.marked or choice.critical_path or false
end

---@param report opcost.Report
---@param figures opcost.Figures
---@param choice opcost.Choice
---@return integer[] indices in schedule order
function selection.nodes(report, figures, choice)
  if not selection.narrows(choice) then return figures:all() end
  local candidates = choice.critical_path and report:critical_path() or figures:all()
  local kept = {}
  for _, i in ipairs(candidates) do
    local wanted = not choice.marked or figures.column.inaccurate[i]
    if wanted and passes(figures, choice.filter, i) then kept[#kept + 1] = i end
  end
  return kept
end

---The first `top` in an order, without sorting a million nodes for the sake of ten.
---@param items integer[]
---@param before fun(a: integer, b: integer): boolean
---@param top integer
---@return integer[]
local function first_of(items, before, top)
  local kept, size, last = {}, 0, nil
  local function trim()
    table.sort(kept, before)
    for k = size, top + 1, -1 do kept[k] = nil end
    size = #kept
    last = kept[top]
  end
  for k = 1, #items do
    if not last or before(items[k], last) then
      size = size + 1
      kept[size] = items[k]
      if size // 2 >= top then trim() end
    end
  end
  trim()
  return kept
end

---Orders indices by their keys: names upwards, figures downwards, and ties as they came.
---@param indices integer[]
---@param keys? (string|number)[] nil leaves the order as it is
---@param top? integer
---@return integer[]
function selection.ranked(indices, keys, top)
  top = math.min(top or #indices, #indices)
  if not keys then return table.move(indices, 1, top, 1, {}) end
  local upwards = type(keys[indices[1]]) == "string"
  return first_of(indices, function(a, b)
    local x, y = keys[a], keys[b]
    if x == y then return a < b end
    return (x < y) == upwards
  end, top)
end

---@param figures opcost.Figures
---@param indices integer[]
---@param sort string
---@param top? integer
---@return integer[]
function selection.sort_nodes(figures, indices, sort, top)
  local field = SORT_FIELDS[sort]
  local keys
  if field == "name" or field == "spent" then
    keys = figures.column[field]
  elseif field then
    keys = figures:over_runs(field)
  end
  return selection.ranked(indices, keys, top)
end

---@generic T
---@param items T[]
---@param key_of fun(item: T): string|number
---@param top? integer
---@return T[]
function selection.sort_by(items, key_of, top)
  local indices, keys, sorted = {}, {}, {}
  for k, item in ipairs(items) do
    indices[k] = k
    keys[k] = key_of(item)
  end
  for k, index in ipairs(selection.ranked(indices, keys, top)) do sorted[k] = items[index] end
  return sorted
end

---@generic T: opcost.ListedGroup|opcost.Module
---@param groups T[]
---@param sort string
---@return T[]
function selection.sort_groups(groups, sort)
  local field = SORT_FIELDS[sort]
  if not field then return groups end
  return selection.sort_by(groups, function(group) return group[field] end)
end

---A node counts with the innermost module around it.
---@param figures opcost.Figures
---@param indices integer[]
---@return opcost.ListedGroup[]
local function by_class(figures, indices)
  local own_scopes, classes = figures.column.scope, figures.report:modules()
  local keys = {}
  for _, i in ipairs(indices) do keys[i] = classes[own_scopes[i] or ""] end
  return figures:groups(keys, indices)
end

---@param figures opcost.Figures
---@param indices integer[]
---@param choice opcost.Choice
---@return opcost.ListedGroup[] # in order of first appearance
local function groups_of(figures, indices, choice)
  if choice.group == "class" then return by_class(figures, indices) end
  if choice.group == "scope" then return require("opcost.report.nodes.scope_groups")(figures, indices, choice) end
  return figures:groups(choice.group or "op", indices)
end

---@param figures opcost.Figures
---@param indices integer[]
---@param choice opcost.Choice
---@return opcost.ListedGroup[] # all of them, sorted
function selection.groups(figures, indices, choice)
  return selection.sort_groups(groups_of(figures, indices, choice), choice.sort or "time")
end

return selection
