-- --watch: estimates again whenever a rule or device file is saved, until it is interrupted.
local Figures = require("opcost.report.nodes.figures")
local Page = require("opcost.report.page")
local changes = require("opcost.report.diff.changes")
local comparison = require("opcost.report.diff.comparison")
local files = require("opcost.cli.files")
local output = require("opcost.cli.output")
local system = require("opcost.system")
local units = require("opcost.report.units")

local POLL_SECONDS = 0.15
local SHOWN = 5

---Contents are compared because file times count whole seconds, and two saves can fall within one.
---@param contents table<string, string|false> by path; it is brought up to date
---@return string[] the paths that changed
local function poll(contents)
  local changed = {}
  for path, before in pairs(contents) do
    contents[path] = files.read(path) or false
    if contents[path] ~= before then changed[#changed + 1] = path end
  end
  table.sort(changed)
  return changed
end

---Waits for a change, and then for quiet: an editor may save in several steps.
---@param contents table<string, string|false>
---@return string[] the paths that changed first
local function await_save(contents)
  local changed
  repeat
    system.sleep(POLL_SECONDS)
    changed = poll(contents)
  until #changed > 0
  repeat system.sleep(POLL_SECONDS) until #poll(contents) == 0
  return changed
end

---@param contents table<string, string|false>
---@param engine opcost.Engine
local function follow(contents, engine)
  for _, path in ipairs(engine:files()) do
    if contents[path] == nil then contents[path] = files.read(path) or false end
  end
end

---@param say fun(page: opcost.Page)
local function show(say)
  output.to(nil, function(out)
    local page = Page.new(out)
    page.started = true
    say(page)
  end)
end

---@param engine opcost.Engine
---@param model opcost.Model
---@param first opcost.Report
---@param on_report fun(report: opcost.Report)
return function(engine, model, first, on_report)
  local before, contents = comparison.side(Figures.of(first)), {}
  follow(contents, engine)
  show(function(page)
    page:heading(("Watching %s. Ctrl-C stops."):format(units.plural(#engine:files(), "rule or device file")))
  end)
  while true do
    local changed = await_save(contents)
    local ok, result = pcall(function()
      engine:reload()
      local report <close> = model:estimate()
      on_report(report)
      local after = comparison.side(Figures.of(report))
      local moved = comparison.of(before, after)
      before = after
      return moved
    end)
    follow(contents, engine)
    show(function(page)
      page:heading(table.concat(changed, ", ") .. " changed")
      if ok then changes.brief(page, result, SHOWN) end
    end)
    if not ok then output.complain(tostring(result)) end
  end
end
