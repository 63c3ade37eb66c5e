-- The luassert assertions of opcost.spec. Each is a function that lists what is wrong, and names the rule at fault.
local describe = require("opcost.spec.describe")
local lists = require("opcost.lists")
local luassert = require("luassert")
local say = require("say")
local suggest = require("opcost.suggest")
local terse = require("opcost.terse")

local WORK_FIELDS = { "macs", "ops", "read_bytes", "written_bytes" }
local OTHER_FIELDS = {
  "time_ns", "compute_ns", "memory_ns", "intermediate_ns", "cost", "output_bytes", "persistent_bytes",
}
local FIGURES = lists.joined(OTHER_FIELDS, WORK_FIELDS)

---@param node table a node, or a report's totals
---@return string
local function heading(node)
  if not node.op then return "totals" end
  return ("%s: %s of %s"):format(node.rule or "no cost rule", node.op, terse.format_list(node.inputs))
end

---@param want any
---@param got any
---@return boolean
local function matches(want, got)
  if want == false then return not got end -- a report leaves some false fields out
  return got == want
end

---@param expected table<string, any>
---@param node opcost.Node
---@return string[] faults, opcost.Node
local function costs(expected, node)
  if next(expected) == nil then error("assert.costs: no field is expected", 0) end
  local faults = {}
  for _, field in ipairs(lists.sorted_keys(expected)) do
    local want, got = expected[field], node[field]
    if not matches(want, got) then
      local hint = got == nil and suggest(field, lists.sorted_keys(node)) or ""
      faults[#faults + 1] = ("%s: expected %s, got %s%s"):format(field, want, got, hint)
    end
  end
  return faults, node
end

---@param tensor? table
---@param with_value any
---@return string
local function show(tensor, with_value)
  if not tensor then return "nothing" end
  if not (with_value and tensor.value) then return terse.format(tensor) end
  local elements = {}
  for i, element in ipairs(tensor.value --[[@as number[] ]]) do
    elements[i] = math.tointeger(element) or ("%.6g"):format(element)
  end
  return ("%s={%s}"):format(terse.format(tensor), table.concat(elements, ","))
end

---@param expected (string|opcost.TensorSpec)[]
---@param node opcost.Node
---@return string[] faults, opcost.Node
local function gives(expected, node)
  local tensors = describe.tensors(expected)
  local faults = {}
  for i = 1, math.max(#tensors, #node.outputs) do
    local with_value = tensors[i] and tensors[i].value
    local want = show(tensors[i], with_value)
    local got = show(node.outputs[i], with_value)
    if got ~= want then faults[#faults + 1] = ("output %d: expected %s, got %s"):format(i, want, got) end
  end
  return faults, node
end

---@param expected string[]
---@param report table the JSON report
---@return string[] faults, table totals
local function runs(expected, report)
  local ops = lists.pluck(report.nodes, "op")
  local want, got = table.concat(expected, " "), table.concat(ops, " ")
  if want == got then return {}, report.totals end
  return { ("ops: expected %s, got %s"):format(want, got) }, report.totals
end

---@param samples opcost.SpecSample[]
---@return string[] faults, opcost.Node
local function never_negative(samples)
  for _, sample in ipairs(samples) do
    for _, field in ipairs(FIGURES) do
      local figure = sample.node[field] or 0
      if figure < 0 then
        return { ("%s: %d at %s = %d"):format(field, figure, sample.dim, sample.size) }, sample.node
      end
    end
  end
  return {}, samples[1].node
end

---@param samples opcost.SpecSample[]
---@param fields? string[]
---@return string[] faults, opcost.Node
local function never_falls(samples, fields)
  for i = 2, #samples do
    local before, after = samples[i - 1], samples[i]
    for _, field in ipairs(fields or WORK_FIELDS) do
      local from, to = before.node[field], after.node[field]
      if not from then error(("assert.never_falls: no field '%s'%s"):format(field, suggest(field, FIGURES)), 0) end
      if before.dim == after.dim and to < from then
        local fault = "%s: falls from %d to %d as %s grows from %d to %d"
        return { fault:format(field, from, to, after.dim, before.size, after.size) }, after.node
      end
    end
  end
  return {}, samples[1].node
end

---@param name string
---@param check fun(...): string[], table
local function register(name, check)
  local positive = "assertion.opcost_" .. name .. ".positive"
  local negative = "assertion.opcost_" .. name .. ".negative"
  say:set(positive, "%s")
  say:set(negative, "%s\n  expected assert." .. name .. " to fail, and it held")
  luassert:register("assertion", name, function(_, arguments)
    local faults, node = check(arguments[1], arguments[2])
    -- luassert puts the first argument into the message, and `nofmt` stops it from quoting that.
    arguments[1] = table.concat({ heading(node), table.unpack(faults) }, "\n  ")
    arguments.nofmt = { true }
    return #faults == 0
  end, positive, negative)
end

register("costs", costs)
register("gives", gives)
register("runs", runs)
register("never_negative", never_negative)
register("never_falls", never_falls)
