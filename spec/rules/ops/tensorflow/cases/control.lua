-- Calls, branches and loops. The op itself is free, and the nodes of its body count as often as they run.
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local const, free, graph, merge, node = kit.const, kit.free, kit.graph, kit.merge, kit.node

local X, WIDE = "f32[2,3]", "f32[2,5]"
local ONE_RESULT = { Tout = { "float32" } }

-- Two bodies with the same result, which a product makes in one and two products in the other.
local CHEAP_NODES = { const("w", "f32[3,5]"), "y = MatMul(x, w)" }
local COSTLY_NODES = { const("v", "f32[3,3]"), const("w", "f32[3,5]"), "h = MatMul(x, v)", "y = MatMul(h, w)" }
local CHEAP_MACS, COSTLY_MACS = 2 * 5 * 3, 2 * 3 * 3 + 2 * 5 * 3
local CHEAP, COSTLY = graph({ "x: " .. X }, CHEAP_NODES, { "y" }), graph({ "x: " .. X }, COSTLY_NODES, { "y" })

-- A region of MLIR takes no arguments.
local CHEAP_REGION = graph({}, kit.join({ const("x", X) }, CHEAP_NODES), { "y" })
local COSTLY_REGION = graph({}, kit.join({ const("x", X) }, COSTLY_NODES), { "y" })

local function entering(op, inputs, attrs, macs)
  local names = {}
  for i, input in ipairs(inputs) do names[i] = input:match("^%w+") end
  local line = ("y = %s(%s)"):format(op, table.concat(names, ", "))
  return { op, graph = graph(inputs, { node(line, attrs) }, { "y" }), gives = { WIDE }, totals = { macs = macs } }
end

local function call(op, attrs) return entering(op, { "x: " .. X }, attrs, CHEAP_MACS) end

local function wrapper(op) return entering(op, {}, { region1 = CHEAP_REGION }, CHEAP_MACS) end

local function branch(op)
  local attrs = merge(ONE_RESULT, { then_branch = COSTLY, else_branch = CHEAP })
  return entering(op, { "test: bool[]={0}", "x: " .. X }, attrs, CHEAP_MACS)
end

local function case(op)
  local attrs = merge(ONE_RESULT, { branches = { CHEAP, COSTLY, CHEAP } })
  return entering(op, { "index: i32[]={1}", "x: " .. X }, attrs, COSTLY_MACS)
end

local CARRIED = { "i: i32[]", "x: " .. X }
local BELOW_SEVEN = graph(CARRIED, { const("limit", "i32[]={7}"), "go = Less(i, limit)" }, { "go" })
local STEP = graph(CARRIED, {
  const("one", "i32[]={1}"), const("w", "f32[3,3]"), "j = AddV2(i, one)", "y = MatMul(x, w)",
}, { "j", "y" })

local function loop(op, attrs)
  local nodes = { const("zero", "i32[]={0}"), node(("i, y = %s(zero, x)"):format(op), attrs) }
  local whole = graph({ "x: " .. X }, nodes, { "i", "y" })
  return { op, graph = whole, gives = { "i32[]={7}", X }, totals = { macs = 7 * (2 * 3 * 3) } }
end

local FUNCTIONS = { cond = BELOW_SEVEN, body = STEP }

-- The length of a dataset is not known, so one element counts.
local SUM_UP = graph({ "data: variant[]", "start: " .. X }, {
  node("sum = ReduceDataset(data, start)", {
    f = graph({ "sum: " .. X, "x: " .. X }, { "y = AddV2(sum, x)" }, { "y" }),
    Targuments = {},
    output_types = { "float32" },
    output_shapes = { kit.tensor(X) },
  }),
}, { "sum" })

local RUNNING_SUM = graph({ "data: variant[]={4}", "start: " .. X }, {
  node("sums = ScanDataset(data, start)", {
    f = graph({ "sum: " .. X, "x: " .. X }, { "y = AddV2(sum, x)" }, { "y", "y" }),
    Tstate = { "float32" },
  }),
}, { "sums" })

return kit.rows {
  call("PartitionedCall", merge(ONE_RESULT, { f = CHEAP })),
  call("StatefulPartitionedCall", merge(ONE_RESULT, { f = CHEAP })),
  call("LegacyCall", { f = CHEAP }),
  { "XlaCallModule", { "f32[2,3]" }, { Tout = { "float32" }, Sout = { require("opcost.spec").tensor("f32[2,5]") } },
    gives = { "f32[2,5]" }, ops = 0, read = 6 * 4, written = 10 * 4, marked = true },
  call("XlaLaunch", { ["function"] = CHEAP, Tconstants = {}, Nresources = 0, Tresults = { "float32" } }),
  call("BatchFunction", merge(ONE_RESULT, {
    f = CHEAP, Tcaptured = {}, num_batch_threads = 1, max_batch_size = 2, batch_timeout_micros = 0,
  })),
  wrapper("tf_executor:graph"),
  wrapper("tf_executor:island"),
  wrapper("tf_device:cluster"),
  wrapper("tf_device:launch"),

  branch("If"),
  branch("StatelessIf"),
  branch("_If"),
  branch("XlaIf"),
  entering("IfRegion", { "test: bool[]={1}" }, { region1 = COSTLY_REGION, region2 = CHEAP_REGION }, COSTLY_MACS),
  case("Case"),
  case("StatelessCase"),
  entering("CaseRegion", { "index: i32[]={1}" }, { region1 = COSTLY_REGION, region2 = CHEAP_REGION }, CHEAP_MACS),

  loop("While", FUNCTIONS),
  loop("StatelessWhile", FUNCTIONS),
  loop("_While", FUNCTIONS),
  loop("XlaWhile", FUNCTIONS),
  loop("WhileRegion", { region1 = BELOW_SEVEN, region2 = STEP }),
  { "ReduceDataset", graph = SUM_UP, gives = { X }, totals = { ops = 6 }, marked = true },
  { "ScanDataset", graph = RUNNING_SUM, gives = { "variant[]" }, totals = { ops = 4 * 6 }, marked = true },
  free { "TakeWhileDataset", { "variant[]" }, gives = { "variant[]" } },

  free { "ToBool", { X }, gives = { "bool[]={1}" } },
  free { { "Yield", "tf_executor:yield", "tf_executor:fetch", "tf_device:return" }, { X }, gives = {} },
  free { "_Retval", { X }, { index = 0 }, gives = {} },

  free { { "Enter", "RefEnter" }, { X }, { frame_name = "loop", is_constant = true }, gives = { X } },
  free { { "Exit", "RefExit", "NextIteration", "RefNextIteration" }, { X }, gives = { X } },
  free { "LoopCond", { "bool[]={0}" }, gives = { "bool[]" } },
  free { { "Switch", "RefSwitch" }, { X, "bool[]" }, gives = { X, X } },
  free { "_SwitchN", { X, "i32[]" }, { num_outs = 3 }, gives = { X, X, X } },
  free { { "Merge", "RefMerge" }, { X, WIDE }, gives = { "f32[2,?]", "i32[]" } },
  free { "RefSelect", { "i32[]", X, X }, gives = { X } },
}
