-- Op types as rules name them, and the dialects that know them.
local opcost = require("opcost")

local op_types = {}

---@param domain? string|false
---@param op string
---@return string # "Type" or "domain:Type"
function op_types.name(domain, op)
  if not domain or domain == "" then return op end
  return domain .. ":" .. op
end

---@param report opcost.Report
---@return string[] # each node's
function op_types.of_nodes(report)
  local ops, domains = report:column("op"), report:column("domain")
  local names = {}
  for i, op in ipairs(ops) do names[i] = op_types.name(domains[i], op) end
  return names
end

---@param engine opcost.Engine
---@param op string "Type" or "domain:Type"
---@param kind "shape"|"cost"
---@return string? # the first dialect in which the op has such a rule
function op_types.dialect_with_rule(engine, op, kind)
  for _, dialect in ipairs(opcost.dialects) do
    local rules = engine:rule_for { op = op, dialect = dialect }
    if rules[kind] then return dialect end
  end
  return nil
end

return op_types
