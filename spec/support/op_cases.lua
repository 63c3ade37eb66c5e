-- Runs the table of cases of a dialect under `roofline`: at least one for each op that has a rule.
--
-- Each file of spec/rules/ops/DIALECT/cases returns a list of rows:
--
--   { "Conv", { "f32[1,3,8,8]", "f32[4,3,3,3]" }, { strides = { 1, 1 } },
--     gives = { "f32[1,4,6,6]" }, macs = 4 * 6 * 6 * 3 * 3 * 3, ops = 0 },
--
-- A row begins with the op ("Type" or "domain:Type"), its terse inputs and its attributes. It must have `gives` and at
-- least one count. Shapes come from the op's definition or its framework, and never from opcost.
--
--   gives          every output; a value or the tensors that a handle holds are compared where the row has them
--   macs, ops      counts; `ops` are the operations other than the multiply-accumulates
--   read, written  counts, in bytes
--   marked         true if the counts are a guess; any other row must come out unmarked
--   opset          by default the one of opcost.spec
--   dialect        by default the one of the folder
--   weights        the positions of the inputs that are weights
--   graph          in place of inputs and attributes: a small graph, whose last node of this op is the one looked at
--   text           in place of `graph`: the text of a model's file, such as MLIR
--   node           with `graph`: the name of the node to look at instead
--   totals         with `graph`: counts of the whole graph, as `{ ops = 900 }`; they serve as the row's one count
--   when           words that tell this row from the op's others, in the spec's name
local assert = require("luassert")
local busted = require("busted")
local describe = require("opcost.spec.describe")
local lfs = require("lfs")
local new_rules = require("opcost.rules").new
local spec = require("opcost.spec")
local suggest = require("opcost.suggest")
local terse = require("opcost.terse")

local op_cases = {}

local COUNTS = { "macs", "ops", "read", "written" }
local FIELDS = {
  "gives", "marked", "dialect", "opset", "weights", "graph", "text", "node", "totals", "when", table.unpack(COUNTS),
}
local OPS_PER_MAC = 2

---The names of a folder's Lua files, without their endings, in order.
function op_cases.modules_in(folder)
  local names = {}
  for entry in lfs.dir(folder) do
    names[#names + 1] = entry:match("^(.+)%.lua$")
  end
  table.sort(names)
  return names
end

---Every file of cases of a dialect: its `topic` and its `rows`.
function op_cases.files(dialect)
  local folder = ("spec/rules/ops/%s/cases"):format(dialect)
  local files = {}
  for i, topic in ipairs(op_cases.modules_in(folder)) do
    files[i] = { topic = topic, rows = dofile(("%s/%s.lua"):format(folder, topic)) }
  end
  return files
end

local function refuse_unknown_fields(given, known)
  local is_known = {}
  for _, name in ipairs(known) do is_known[name] = true end
  for name in pairs(given) do
    if type(name) == "string" and not is_known[name] then
      error(("a case has no field '%s'%s"):format(name, suggest(name, known)), 0)
    end
  end
end

local function has_a_count(counts)
  for _, name in ipairs(COUNTS) do
    if counts[name] then return true end
  end
  return false
end

local function check_form(row)
  refuse_unknown_fields(row, FIELDS)
  local totals = row.totals or {}
  refuse_unknown_fields(totals, COUNTS)
  if not row.gives then error("a case must say what the op `gives`", 0) end
  if not (has_a_count(row) or has_a_count(totals)) then error("a case must have at least one count", 0) end
  if row.graph or row.text then return end
  if row.totals or row.node then error("`totals` and `node` need a `graph` or a `text`", 0) end
end

local function model_of(rules, row)
  if row.text then return rules.engine:read(row.text) end
  if not row.graph then
    local more = { dialect = row.dialect, opset = row.opset, weights = row.weights, outputs = #row.gives }
    return rules:model_of(row[1], row[2] or {}, row[3], more)
  end
  local graph = describe.graph(row.graph)
  graph.dialect = graph.dialect or rules.dialect
  graph.opset = row.opset or graph.opset or rules.opset
  return rules.engine:graph(graph)
end

local function key_of(node)
  if not node.domain or node.domain == "" then return node.op end
  return node.domain .. ":" .. node.op
end

---The node that the row is about, with the values of its outputs.
local function node_under_test(report, row)
  for index = report:count(), 1, -1 do
    local node = report:node(index)
    if key_of(node) == row[1] and node.name == (row.node or node.name) then
      for i, recorded in ipairs(report:record(index).outputs) do
        node.outputs[i].value = recorded.value
      end
      return node
    end
  end
  error(("the report has no such %s node"):format(row[1]), 0)
end

local function copies(tensors)
  local list = {}
  for i, tensor in ipairs(tensors) do list[i] = { dtype = tensor.dtype, shape = tensor.shape } end
  return list
end

---By output, the tensors that the node's handles hold, as text. No report has them, so a rule on top looks.
local function held_tensors(rules, row, node)
  local held = {}
  local observer = new_rules {}
  observer:cost("*", function(op)
    if op.name ~= node.name then return end
    for i, output in ipairs(op.outputs) do held[i] = terse.format_list(copies(output.holds or {})) end
  end)
  local observed = spec.rules({ "roofline", observer }, { dialect = rules.dialect })
  model_of(observed, row):estimate()
  observed.engine:close()
  return held
end

local function check_outputs(rules, row, node)
  assert.gives(row.gives, node)
  local held
  for i, tensor in ipairs(describe.tensors(row.gives)) do
    if tensor.holds then
      held = held or held_tensors(rules, row, node)
      assert.equal(terse.format_list(tensor.holds), held[i], ("what output %d holds"):format(i))
    end
  end
end

---`figures` is a node or a report's totals, whose `ops` include the multiply-accumulates.
local function check_counts(counts, marked, figures)
  local seen = describe.copy(figures)
  seen.ops = figures.ops - OPS_PER_MAC * figures.macs
  local expected = {
    macs = counts.macs,
    ops = counts.ops,
    read_bytes = counts.read,
    written_bytes = counts.written,
    inaccurate = marked,
  }
  assert.costs(expected, seen)
end

---Raises an error unless the rules do what the row says.
function op_cases.check(rules, row)
  check_form(row)
  local report = model_of(rules, row):estimate()
  local node = node_under_test(report, row)
  check_outputs(rules, row, node)
  check_counts(row, row.marked or false, node)
  if row.totals then check_counts(row.totals, row.marked or false, report:summary().totals) end
end

---The ops of an index that no row is about, in order.
function op_cases.missing(index, files)
  local has_case = {}
  for _, file in ipairs(files) do
    for _, row in ipairs(file.rows) do has_case[row[1]] = true end
  end
  local missing = {}
  for op in pairs(index) do
    if not has_case[op] then missing[#missing + 1] = op end
  end
  table.sort(missing)
  return missing
end

local function title_of(row)
  if row.when then return ("%s, %s,"):format(row[1], row.when) end
  return row[1]
end

---Makes a spec of each case of the dialect. The ops of a mere domain are run in `host_dialect`.
function op_cases.run(dialect, host_dialect)
  local rules = spec.rules("roofline", { dialect = host_dialect or dialect })
  for _, file in ipairs(op_cases.files(dialect)) do
    busted.describe(("%s/cases/%s:"):format(dialect, file.topic), function()
      for _, row in ipairs(file.rows) do
        busted.it(title_of(row) .. " has the shapes and counts of its case", function() op_cases.check(rules, row) end)
      end
    end)
  end
end

---Makes the spec that fails when an op of the dialect's index has no case.
function op_cases.require_all(dialect)
  busted.it(("every %s op that has a rule has a case"):format(dialect), function()
    local index = dofile(("rules/ops/%s/index.lua"):format(dialect))
    local missing = op_cases.missing(index, op_cases.files(dialect))
    local advice = ("add a row to a file of spec/rules/ops/%s/cases for each of these ops"):format(dialect)
    assert(#missing == 0, ("%s: %s"):format(advice, table.concat(missing, ", ")))
  end)
end

return op_cases
