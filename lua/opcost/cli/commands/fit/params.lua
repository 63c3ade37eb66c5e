-- Which parameters `opcost fit` moves: those that can, less what --only and --fix leave out.
local lists = require("opcost.lists")
local output = require("opcost.cli.output")
local suggest = require("opcost.suggest")
local usage = require("opcost.cli.usage")

---@param glob string in which `*` is any text
---@return string a Lua pattern
local function pattern_of(glob)
  local escaped = glob:gsub("%p", "%%%0")
  return "^" .. escaped:gsub("%%%*", ".*") .. "$"
end

---The engine takes a retired parameter's name, though it does not list it.
---@param engine opcost.Engine
---@param name string that matches no listed parameter
---@return boolean
local function is_retired(engine, name) return (pcall(engine.set_param, engine, name, nil)) end

---@param engine opcost.Engine
---@param option string
---@param words string[] each holds names between commas, in which `*` is any text
---@return table<string, boolean> # the names of the parameters that they match
local function matching(engine, option, words)
  local names = lists.pluck(engine:params(), "name")
  local found = {}
  for glob in table.concat(words, ","):gmatch("[^,%s]+") do
    local pattern = pattern_of(glob)
    local matches = lists.filter(names, function(name) return name:find(pattern) end)
    if #matches == 0 and is_retired(engine, glob) then
      output.complain(("%s: the parameter %s is retired, and is not fitted"):format(option, glob))
    elseif #matches == 0 then
      usage.fail(("%s: no parameter matches '%s'%s"):format(option, glob, suggest(glob, names)))
    end
    lists.append(found, matches)
  end
  return lists.set_of(found)
end

---@param engine opcost.Engine
---@param args table
---@return table[] # as in `engine:params()`
return function(engine, args)
  local params = engine:params()
  if #params == 0 then error("these rules declare no parameter to fit; choose others with --rules", 0) end
  local only = matching(engine, "--only", args.only)
  local fixed = matching(engine, "--fix", args.fix)
  local chosen = lists.filter(params, function(param)
    local has_room = (param.min or -math.huge) < (param.max or math.huge)
    local is_wanted = #args.only == 0 or only[param.name]
    return has_room and not param.switch and is_wanted and not fixed[param.name]
  end)
  if #chosen == 0 then usage.fail("every parameter is fixed, so there is nothing to fit") end
  return chosen
end
