-- Checks on what rule and device files give. Each error starts with the place that it is given.
local dialects = require("opcost.runtime.dialects")
local native = require("opcost.runtime.native")

local next, type = next, type

local expect = {}

---@param where string
---@param format string
---@param ... any
function expect.fail(where, format, ...) error(where .. ": " .. format:format(...), 0) end

---@param name any
---@param known table its keys are the names
---@return string # " (did you mean 'x'?)" or ""
function expect.nearest(name, known)
  local names = {}
  for key in next, known do
    names[#names + 1] = key
  end
  return native.suggest(tostring(name), names)
end

---@param value any
---@return boolean
local function finite(value) return type(value) == "number" and value > -math.huge and value < math.huge end

---@type table<string, fun(value: any): boolean>
local TESTS = {
  ["a number"] = finite,
  ["a number, 0 or more"] = function(value) return finite(value) and value >= 0 end,
  ["a number, 1 or more"] = function(value) return finite(value) and value >= 1 end,
  ["a number above 0"] = function(value) return finite(value) and value > 0 end,
  ["a number above 0, or math.huge"] = function(value) return type(value) == "number" and value > 0 end,
  ["a whole number, 0 or more"] = function(value) return math.type(value) == "integer" and value >= 0 end,
  ["a string"] = function(value) return type(value) == "string" end,
  ["a string or false"] = function(value) return type(value) == "string" or value == false end,
  ["true or false"] = function(value) return type(value) == "boolean" end,
  ["a table"] = function(value) return type(value) == "table" end,
  ["a count or a table"] = function(value) return math.type(value) == "integer" or type(value) == "table" end,
  ["a function"] = function(value) return type(value) == "function" end,
  ["a table or a function"] = function(value) return type(value) == "table" or type(value) == "function" end,
  [dialects.CHOICES] = function(value) return dialects.by_name[value] ~= nil end,
  ["'shape' or 'cost'"] = function(value) return value == "shape" or value == "cost" end,
  ["'order' or 'ready'"] = function(value) return value == "order" or value == "ready" end,
}

---@param value any
---@return string
local function show(value)
  if type(value) == "string" then return ("%q"):format(value) end
  if value ~= value then return "NaN" end
  if value == nil or type(value) == "number" or type(value) == "boolean" then return tostring(value) end
  return "a " .. type(value)
end

---Of several wrong keys, the first by name is reported, so that the message is the same on every run.
---@param key any
---@param wrong any the first so far, or nil
---@return boolean
local function comes_first(key, wrong) return wrong == nil or tostring(key) < tostring(wrong) end

---@param where string
---@param what string
---@param value any
---@param kind string a key of TESTS
function expect.value(where, what, value, kind)
  if not TESTS[kind](value) then expect.fail(where, "%s must be %s, not %s", what, kind, show(value)) end
end

---Checks every value of a table, and names the first wrong one by its key.
---@param where string
---@param what fun(key: any): string what the value of a key is called
---@param given table
---@param kind string a key of TESTS
function expect.values(where, what, given, kind)
  local test, wrong = TESTS[kind], nil
  for key, value in next, given do
    if not test(value) and comes_first(key, wrong) then wrong = key end
  end
  if wrong ~= nil then expect.value(where, what(wrong), given[wrong], kind) end
end

---@param where string
---@param what string what a key is called, as in "device field"
---@param given any
---@param kinds table<string, string>
function expect.fields(where, what, given, kinds)
  if type(given) ~= "table" then expect.fail(where, "a table of %ss expected, got %s", what, show(given)) end
  local wrong
  for key, value in next, given do
    local test = TESTS[kinds[key]]
    if not (test and test(value)) and comes_first(key, wrong) then wrong = key end
  end
  if wrong == nil then return end
  if not kinds[wrong] then expect.fail(where, "unknown %s '%s'%s", what, wrong, expect.nearest(wrong, kinds)) end
  expect.value(where, ("'%s'"):format(wrong), given[wrong], kinds[wrong])
end

return expect
