-- What `opcost rules` prints for a person: the rule sets, the layers and parameters of a stack, or missing rules.
local Page = require("opcost.report.page")
local lists = require("opcost.lists")
local units = require("opcost.report.units")

local report = {}

---@param page opcost.Page
---@param sets { name: string, description: string?, error: string? }[]
function report.sets(page, sets)
  local widest = 0
  for _, set in ipairs(sets) do widest = math.max(widest, #set.name) end
  page:gap()
  for _, set in ipairs(sets) do
    local padded_name = set.name .. (" "):rep(widest + 2 - #set.name)
    page:say(set.error or set.description or "", set.error and "red", padded_name)
  end
  page:gap()
  page:say("'opcost rules NAME' shows a set's layers and parameters.", "dim")
end

---@param number? number
---@return string # empty for a bound that is absent or infinite
local function figure(number)
  if not number or math.abs(number) == math.huge then return "" end
  return units.six_digits(number)
end

---@param page opcost.Page
---@param stack { layers: opcost.Layer[], params: table[] }
function report.stack(page, stack)
  page:table({ Page.column("Layer, lowest first", "name"), Page.column("File", "path") }, stack.layers)
  page:heading(#stack.params > 0 and "Parameters, for --set" or "No parameters.")
  for _, param in ipairs(stack.params) do
    local about = ("default %s, range %s..%s"):format(figure(param.default), figure(param.min), figure(param.max))
    page:say(("%s = %s  (%s, %s)"):format(param.name, figure(param.value), about, param.rule))
    if param.description then page:say(param.description, "dim", "    ") end
  end
end

---@param title string
---@param kind "shape"|"cost"
---@return opcost.Column
local function rule_column(title, kind)
  return Page.text_column(title, function(entry)
    if lists.set_of(entry.lacks)[kind] then return "missing", "red" end
    return entry[kind] or "not needed"
  end)
end

---@param page opcost.Page
---@param covered opcost.Coverage[]
---@param path string the model's
---@param verbose? boolean every op type is listed
function report.coverage(page, covered, path, verbose)
  local lacking = lists.filter(covered, function(entry) return #entry.lacks > 0 end)
  local types = units.plural(#covered, "op type")
  if #lacking == 0 then
    page:heading(("%s: no rule is missing for its %s."):format(path, types))
  else
    page:heading(("%s: rules are missing for %d of its %s."):format(path, #lacking, types))
  end
  if #lacking == 0 and not verbose then return end
  page:table({
    Page.column("Op type", "op"),
    Page.column("Nodes", "nodes", units.exact),
    rule_column("Shape rule", "shape"),
    rule_column("Cost rule", "cost"),
    Page.column("First node", "example"),
  }, verbose and covered or lacking)
end

return report
