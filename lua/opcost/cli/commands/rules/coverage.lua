-- Which of a model's op types lack a shape rule or a cost rule.
local lists = require("opcost.lists")
local op_types = require("opcost.report.op_types")

local coverage = {}

---@class opcost.Coverage
---@field op string as a rule names it
---@field nodes integer
---@field example string a node's name
---@field shape? string file and line of its shape rule
---@field cost? string file and line of its cost rule
---@field lacks string[] "shape", "cost", both or neither

---@param report opcost.Report
---@return { op: string, nodes: integer, example: string, index: integer }[] in order of first appearance
local function types_in(report)
  local types, by_name = {}, {}
  for i, name in ipairs(op_types.of_nodes(report)) do
    if not by_name[name] then
      by_name[name] = { op = name, nodes = 0, example = report:node(i).name, index = i }
      table.insert(types, by_name[name])
    end
    by_name[name].nodes = by_name[name].nodes + 1
  end
  return types
end

---@param report opcost.Report
---@return table<string, boolean> # the model's own functions, whose bodies give their calls' shapes
local function functions_in(report)
  local names = {}
  for _, name in pairs(report:column("function")) do names[name] = true end
  return names
end

---@param engine opcost.Engine
---@param model opcost.Model
---@return opcost.Coverage[]
function coverage.of(engine, model)
  local report = model:estimate()
  local unruled = lists.set_of(lists.pluck(report:summary().unruled_ops, "op"))
  local functions = functions_in(report)
  local infers_shapes = not model:info().records
  local covered = {}
  for k, entry in ipairs(types_in(report)) do
    local node, record = report:node(entry.index), report:record(entry.index)
    local rules = engine:rule_for { op = node.op, domain = node.domain, dialect = record.dialect, opset = record.opset }
    local is_call = functions[entry.op] or functions[node.op]
    local lacks = {}
    if infers_shapes and not rules.shape and not is_call then table.insert(lacks, "shape") end
    if unruled[entry.op] then table.insert(lacks, "cost") end
    covered[k] = {
      op = entry.op, nodes = entry.nodes, example = entry.example, shape = rules.shape, cost = node.rule, lacks = lacks,
    }
  end
  return covered
end

return coverage
