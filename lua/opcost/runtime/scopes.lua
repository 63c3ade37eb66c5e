-- Which ops a rule is for: their names, dialect, domain and opsets.
local dialects = require("opcost.runtime.dialects")
local expect = require("opcost.runtime.expect")

local scopes = {}

scopes.FIELDS = { dialect = dialects.CHOICES, domain = "a string", opset = "a table" }

local NOTHING = {}

---@param scope opcost.Scope
---@return number first
---@return number last
local function opsets(scope)
  local range = scope.opset or NOTHING
  return range[1] or 0, range[2] or math.huge
end

---@param a opcost.Scope
---@param b opcost.Scope
---@return boolean
function scopes.overlap(a, b)
  local a_first, a_last = opsets(a)
  local b_first, b_last = opsets(b)
  return (a.dialect == b.dialect or not a.dialect or not b.dialect) and a_first <= b_last and b_first <= a_last
end

---@param scope opcost.Scope
---@param op opcost.runtime.OpType
---@return boolean
function scopes.holds(scope, op)
  local dialect = scope.dialect
  if dialect and dialect ~= op.dialect and dialect ~= dialects.by_name[op.dialect].formerly then return false end
  local first, last = opsets(scope)
  return first <= op.opset and op.opset <= last
end

---@param rules opcost.runtime.Rule[]?
---@param op opcost.runtime.OpType
---@param by_domain? boolean for rules that were not looked up by a name, which holds the domain
---@return opcost.runtime.Rule?
function scopes.first(rules, op, by_domain)
  if not rules then return nil end
  for _, rule in ipairs(rules) do
    local domain = by_domain and rule.scope.domain
    if scopes.holds(rule.scope, op) and (not domain or domain == op.domain) then return rule end
  end
end

---@param key string "domain:Type"
---@return string
local function without_default_domain(key) return (key:gsub("^ai%.onnx:", ""):gsub("^:", "")) end

---@param where string
---@param names any a name or a list of them
---@param scope opcost.Scope
---@return string[] # each as "Type" or "domain:Type"
function scopes.keys(where, names, scope)
  if type(names) ~= "table" then names = { names } end
  local keys, domain = {}, scope.domain
  for i = 1, math.max(#names, 1) do
    local name = names[i]
    if type(name) ~= "string" then expect.value(where, "an op's name", name, "a string") end
    if name:find(":", 1, true) then
      name = without_default_domain(name)
    elseif domain and name ~= "*" then
      name = without_default_domain(domain .. ":" .. name)
    end
    keys[i] = name
  end
  return keys
end

---A rule's own scope over its file's.
---@param where string
---@param given any
---@param inherited table
---@param kinds table<string, string>
---@return opcost.ShapeScope
function scopes.narrow(where, given, inherited, kinds)
  if given == nil then return inherited end
  expect.fields(where, "scope field", given, kinds)
  for _, bound in ipairs(given.opset or NOTHING) do
    expect.value(where, "an opset", bound, "a number")
  end
  return {
    dialect = given.dialect or inherited.dialect,
    domain = given.domain or inherited.domain,
    opset = given.opset or inherited.opset,
    outputs = given.outputs,
    defaults = given.defaults,
  }
end

return scopes
