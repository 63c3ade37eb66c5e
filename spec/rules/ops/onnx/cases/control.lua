-- Branches, loops, sequences and optionals. The nodes of a body carry its cost, so those rows count the whole graph.
local cost = require("spec.support.function_costs")

local function node(op, inputs, outputs, attrs)
  return { op = op, inputs = inputs, outputs = outputs, attrs = attrs }
end

local function branch(op, result) return { nodes = { node(op, { "x" }, { result }) }, outputs = { result } } end

local BRANCHES = { then_branch = branch("Relu", "a"), else_branch = branch("Exp", "b") }
local IF = {
  inputs = { "x: f32[2,3]" },
  weights = { "condition: bool[]={false}" },
  nodes = { node("If", { "condition" }, { "y" }, BRANCHES) },
  outputs = { "y" },
}

local LOOP_BODY = {
  inputs = { "trip: i64[]", "go: bool[]", "old: f32[2,3]" },
  nodes = {
    node("Identity", { "go" }, { "go_on" }),
    node("Relu", { "old" }, { "new" }),
    node("Neg", { "old" }, { "kept" }),
  },
  outputs = { "go_on", "new", "kept" },
}
local LOOP = {
  inputs = { "x: f32[2,3]" },
  weights = { "trips: i64[]={5}", "condition: bool[]={true}" },
  nodes = { node("Loop", { "trips", "condition", "x" }, { "last", "all" }, { body = LOOP_BODY }) },
  outputs = { "last", "all" },
}

local SCAN_BODY = {
  inputs = { "old: f32[3]", "row: f32[3]" },
  nodes = { node("Add", { "old", "row" }, { "new" }), node("Neg", { "new" }, { "kept" }) },
  outputs = { "new", "kept" },
}
local SCAN = {
  inputs = { "start: f32[3]", "rows: f32[5,3]" },
  nodes = { node("Scan", { "start", "rows" }, { "last", "all" }, { body = SCAN_BODY, num_scan_inputs = 1 }) },
  outputs = { "last", "all" },
}

local PAIR = "sequence[]<f32[1,4];f32[2,4]>={2}"
local MAP_BODY = { inputs = { "item: f32[2,3]" }, nodes = { node("Relu", { "item" }, { "new" }) }, outputs = { "new" } }
local SEQUENCE_MAP = {
  inputs = { "items: sequence[]<f32[2,3]>={5}" },
  nodes = { node("SequenceMap", { "items" }, { "results" }, { body = MAP_BODY }) },
  outputs = { "results" },
}

---A sequence or an optional refers to its tensors, and does not copy them.
local function free(row)
  row.ops, row.read, row.written = 0, 0, 0
  return row
end

-- The value of a sequence or an optional is its length.
return {
  { "If", graph = IF, gives = { "f32[2,3]" }, totals = { ops = 6 * cost.exp } },
  { "Loop", graph = LOOP, gives = { "f32[2,3]", "f32[5,2,3]" }, totals = { ops = 5 * (6 + 6) } },
  { "Scan", graph = SCAN, gives = { "f32[3]", "f32[5,3]" }, totals = { ops = 5 * (3 + 3) } },
  { "SequenceMap", graph = SEQUENCE_MAP, gives = { "sequence[]<f32[2,3]>={5}" }, totals = { ops = 5 * 6 } },

  free { "SequenceEmpty", {}, gives = { "sequence[]={0}" } },
  free { "SequenceConstruct", { "f32[1,4]", "f32[2,4]" }, gives = { PAIR } },
  free { "SequenceInsert", { PAIR, "f32[3,4]", "i64[]={0}" },
    gives = { "sequence[]<f32[3,4];f32[1,4];f32[2,4]>={3}" } },
  free { "SequenceErase", { PAIR }, gives = { "sequence[]<f32[1,4]>={1}" } },
  free { "SequenceAt", { PAIR, "i64[]={-1}" }, gives = { "f32[2,4]" } },
  free { "SequenceLength", { PAIR }, gives = { "i64[]={2}" } },
  { "SplitToSequence", { "f32[3,4]", "i64[2]={1,2}" }, gives = { PAIR }, read = 12 * 4, written = 12 * 4 },
  { "ConcatFromSequence", { PAIR }, { axis = 0 }, gives = { "f32[3,4]" }, read = 12 * 4, written = 12 * 4 },

  free { "Optional", { "f32[4]" }, gives = { "optional[]<f32[4]>={1}" } },
  free { "OptionalHasElement", { "optional[]<f32[4]>={1}" }, gives = { "bool[]={true}" } },
  free { "OptionalGetElement", { "optional[]<f32[4]>={1}" }, gives = { "f32[4]" } },
}
