-- A model that is changed at random, step by step, must report what one that is built afresh does, to the byte.
local kit = require("spec.engine.kit")
local opcost = require("opcost")

local WIDTH, FIRST_NODES, STEPS = 256, 24, 150
local SEEDS = tonumber(os.getenv("OPCOST_SEEDS")) or 2
local UNARY = { "Relu", "Tanh", "Sigmoid", "Softmax", "Neg", "Identity", "Gelu", "Mine" }
local BINARY = { "Add", "Mul", "Div" }

local function pick(list) return list[math.random(#list)] end

-- All that has been said of the model, from which it can be built again.
local State = {}
State.__index = State

function State:new_name()
  self.count = self.count + 1
  return "n" .. self.count
end

-- A tensor that is made before that position; most often the latest, so that there are chains to fuse.
function State:tensor_before(position)
  local index = position - 1
  if math.random(4) == 1 then index = math.random(0, position - 1) end
  return index == 0 and "x" or self.nodes[index].name
end

-- Every tensor has WIDTH columns and either the batch's rows or one, so any two can be combined.
function State:random_node(name, position, first)
  local node = { name = name, inputs = { first }, outputs = { name }, opset = 23 }
  local kind = math.random(8)
  if kind <= 4 then
    node.op = pick(self.unary)
  elseif kind <= 6 then
    node.op = pick(BINARY)
    node.inputs[2] = pick { "bias", self:tensor_before(position) }
  elseif kind == 7 then
    node.op = "MatMul"
    node.inputs[2] = "w"
  else
    node.op = "ReduceMean"
    node.attrs = { axes = { 0 } }
    node.opset = 13
  end
  return node
end

function State:redirect(from, to, first)
  for position = first, #self.nodes do
    local inputs = self.nodes[position].inputs
    for i, input in ipairs(inputs) do
      if input == from then inputs[i] = to end
    end
  end
  if self.output == from then self.output = to end
end

function State:build(engine)
  local model = engine:graph {
    inputs = { { name = "x", dtype = "float32", shape = { "batch", WIDTH } } },
    weights = {
      { name = "w", dtype = "float32", shape = { WIDTH, WIDTH } },
      { name = "bias", dtype = "float32", shape = { 1, WIDTH } },
    },
    nodes = self.nodes,
    outputs = self.has_output and { { name = "y", from = self.output } } or nil,
  }
  model:bind_dim("batch", self.batch)
  if self.fetched then model:fetch(self.fetched) end
  model:measure(self.measured)
  if self.precision then model:rewrite("precision", { mode = self.precision }) end
  return model
end

local function new_state(has_output, unary)
  local state = setmetatable({ nodes = {}, count = 0, batch = 8, measured = {}, has_output = has_output }, State)
  state.unary = unary
  for position = 1, FIRST_NODES do
    state.nodes[position] = state:random_node(state:new_name(), position, state:tensor_before(position))
  end
  state.output = state.nodes[FIRST_NODES].name
  return state
end

-- Each makes one change to both the state and its `model`.
local changes = {}

function changes.replace(state)
  local position = math.random(#state.nodes)
  local old = state.nodes[position]
  local first = pick { old.inputs[1], old.inputs[1], state:tensor_before(position) }
  state.nodes[position] = state:random_node(old.name, position, first)
  state.nodes[position].device = old.device
  state.model:replace_node(old.name, state.nodes[position])
end

function changes.change_type(state)
  local node = pick(state.nodes)
  if node.op == "MatMul" or node.attrs then return end
  node.op = pick(#node.inputs == 1 and state.unary or BINARY)
  state.model:replace_node(node.name, { op = node.op, inputs = node.inputs, opset = node.opset })
end

function changes.change_types(state)
  for _ = 1, pick { 2, 3, 5, 100 } do changes.change_type(state) end
end

-- The same edges, but another shape or another device.
function changes.change_output(state)
  local node = pick(state.nodes)
  if #node.inputs > 1 then return end
  node.op, node.attrs, node.opset = pick(state.unary), nil, 23
  if math.random(2) == 1 then node.op, node.attrs, node.opset = "ReduceMean", { axes = { 0 } }, 13 end
  node.device = pick { node.device or "", "", "", "other" }
  state.model:replace_node(node.name, node)
end

-- A copy is estimated with another op, and then dropped.
function changes.try_on_copy(state)
  local node = pick(state.nodes)
  if #node.inputs > 1 or node.attrs then return end
  local old_op = node.op
  node.op = pick(state.unary)
  local trial <close> = state.model:copy()
  trial:replace_node(node.name, node)
  local fresh <close> = state:build(state.engine)
  assert.equal(fresh:estimate():json(), trial:estimate():json())
  node.op = old_op
end

function changes.insert(state)
  local position = math.random(2, #state.nodes + 1)
  local after = state.nodes[position - 1].name
  local node = state:random_node(state:new_name(), position, after)
  node.takes_over = math.random(4) > 1
  state.model:insert_node(after, node)
  if node.takes_over then state:redirect(after, node.name, position) end
  node.takes_over = nil
  table.insert(state.nodes, position, node)
end

function changes.remove(state)
  local position = math.random(2, #state.nodes)
  local node = state.nodes[position]
  if node.name == state.fetched or #state.nodes < FIRST_NODES / 2 then return end
  state.model:remove_node(node.name)
  table.remove(state.nodes, position)
  state:redirect(node.name, node.inputs[1], position)
end

function changes.rebind(state)
  state.batch = pick { 1, 8, 4096, math.random(20000) }
  if math.random(8) == 1 then state.batch = nil end
  state.model:bind_dim("batch", state.batch)
end

function changes.fetch(state)
  state.model:clear_fetches()
  state.fetched = nil
  if math.random(3) > 1 then return end
  state.fetched = pick(state.nodes).name
  state.model:fetch(state.fetched)
end

function changes.measure(state)
  state.model:clear_measurements()
  state.measured = {}
  if math.random(2) == 1 then state.measured[pick(state.nodes).name] = math.random(1000) end
  state.model:measure(state.measured)
end

function changes.rewrite(state)
  state.model:clear_rewrites()
  state.precision = nil
  if math.random(4) > 1 then return end
  state.precision = "float16"
  state.model:rewrite("precision", { mode = state.precision })
end

function changes.copy(state)
  local original <close> = state.model
  state.model = original:copy()
  original:replace_node(state.nodes[1].name, { op = "Exp", inputs = { "x" } })
  original:bind_dim("batch", 3)
end

function changes.settings(state)
  if math.random(2) == 1 then return state.engine:set_device(pick(state.devices)) end
  state.engine:set_param("factor", math.random(3))
end

local MIX = {
  "replace", "replace", "replace", "change_type", "change_type", "change_type", "change_type", "insert", "remove",
  "rebind", "rebind", "fetch", "measure", "rewrite", "copy", "settings",
}

-- Mostly the edits after which an analysis is patched, with now and then one after which it is not.
local PATCHES = { "replace", "insert", "remove", "rebind", "fetch", "copy", "settings" }
for _ = 1, 4 do
  for _, change in ipairs { "change_type", "change_type", "change_output", "change_types", "try_on_copy" } do
    table.insert(PATCHES, change)
  end
end

-- Results that read a parameter, a neighbour or a name are kept for less long than others.
local function rules_with_parameter()
  local rules = kit.new_rules {}
  rules:param("factor", 1)
  rules:shape("Mine", function(op) return op.inputs[1]:copy() end)
  rules:cost("Mine", function(op, ctx) return { ops = ctx.params.factor * op.inputs[1].elements } end)
  return rules
end

local function rules_with_neighbours()
  local rules = rules_with_parameter()
  rules:cost("Neg", function(op)
    local producer, consumer = op:producer(1), op:consumers()[1]
    return { ops = 1000 * #op.name + 100 * #(producer and producer.type or "") + #(consumer and consumer.type or "") }
  end)
  return rules
end

-- But for "Plain", each differs in one thing that later steps, fusion or memory depend on.
local VARIANTS = {
  Plain = {},
  Slow = { ops = 1e9 },
  Reading = { read = { 64 } },
  Writing = { written = 1e8 },
  Allocating = { output_bytes = 1e6 },
  View = { alias = 1 },
  Scratch = { workspace_bytes = 1e9 },
  Scaled = { persistent = false, persistent_bytes = 64 },
  Stored = { persistent = true },
  Packed = { packed = { 7 } },
  Tiled = { layout = "tiles" },
  Epilogue = { fused_into = 1 },
  Product = { family = "product", macs = 1e6 },
  Loner = { family = "other" },
}
local VARIANT_NAMES = { "Plain", "Plain", "Slow", "Slow", "Plain", "Slow" }
for name in pairs(VARIANTS) do table.insert(VARIANT_NAMES, name) end
table.sort(VARIANT_NAMES)

-- Small regions and chains that compete for the same ops, so that one change shifts many of them.
local function rules_that_fuse_much()
  local rules = rules_with_parameter()
  for name, fields in pairs(VARIANTS) do
    rules:shape(name, function(op) return op.inputs[1]:copy() end)
    rules:cost(name, function(op, ctx)
      local input = op.inputs[1]
      local work = { family = "elementwise", ops = ctx.params.factor * input.elements }
      if input.layout or input.weight then work.ops = 1e8 end
      for key, value in pairs(fields) do work[key] = value end
      return work
    end)
  end
  rules:fuse({ "Slow", "Plain" }, function() return true end)
  rules:fuse_region({ start = { "product" }, grow = { "elementwise" }, limit = 3 }, function(region)
    if region.start > 1 and #region.ops > 2 then return true, { 1, 2 } end
    return region.ops[#region.ops].type ~= "Slow"
  end)
  rules:fuse_region { start = { "elementwise" }, grow = { "elementwise" }, limit = 2, forward = true }
  rules:fuse_region { start = { "other" }, grow = { "elementwise", "product", "other" } }
  return rules
end

-- A failure shows only the text around the first difference.
local function assert_same_text(expected, actual, label)
  if expected == actual then return end
  local at = 1
  while expected:byte(at) == actual:byte(at) do at = at + 1 end
  local from, to = math.max(1, at - 200), at + 100
  assert.equal(expected:sub(from, to), actual:sub(from, to), label)
end

local function assert_same_report(expected, actual, label)
  assert_same_text(expected:json(), actual:json(), label)
  assert.same(expected:live_at_peak(), actual:live_at_peak(), label)
  local node = math.random(expected:summary().totals.nodes)
  assert.same(expected:explain(node), actual:explain(node), label)
end

local function follow(seed, case)
  math.randomseed(seed)
  local state = new_state(seed % 2 == 0, case.unary or UNARY)
  local engine <close> = opcost.new { device = case.devices[1], rules = { case.rules, case.make_rules() } }
  state.engine, state.devices, state.model = engine, case.devices, state:build(engine)
  local kept = {}
  for step = 1, STEPS do
    local change = pick(case.mix)
    changes[change](state)
    if math.random(5) > 1 then
      local fresh <close> = state:build(engine)
      local report = state.model:estimate()
      local expected <close> = fresh:estimate()
      assert_same_report(expected, report, ("seed %d, step %d, %s"):format(seed, step, change))
      if math.random(4) == 1 then
        kept[report] = expected:json()
      else
        local _ <close> = report
      end
    end
  end
  for report, expected in pairs(kept) do assert_same_text(expected, report:json(), "an earlier report") end
end

local DEVICES = {
  gpu = { "h100", "rtx4090" },
  compiled = { "h100", "h200" },
  cpu = { "xeon-8480", "epyc-9654" },
  roofline = { "t4", "tpu-v4" },
}

local function rules_when_ready()
  local rules = rules_that_fuse_much()
  rules:options { schedule = "ready" }
  return rules
end

local function test(name, mix, rules, make_rules, unary, seeds)
  local case = { mix = mix, rules = rules, devices = DEVICES[rules], make_rules = make_rules, unary = unary }
  it("under " .. name, function()
    for seed = 1, seeds or SEEDS do follow(seed, case) end
  end)
end

describe("an estimate after random changes equals a fresh one, and earlier reports stay,", function()
  for rules in pairs(DEVICES) do test(rules, MIX, rules, rules_with_parameter) end
  test("rules that read a node's neighbours", MIX, "gpu", rules_with_neighbours)
  test("rules that fuse much", MIX, "roofline", rules_that_fuse_much, VARIANT_NAMES)
end)

describe("an estimate after replacements with the same edges equals a fresh one,", function()
  test("gpu", PATCHES, "gpu", rules_with_parameter)
  test("cpu", PATCHES, "cpu", rules_with_parameter)
  test("rules that read a node's neighbours", PATCHES, "roofline", rules_with_neighbours)
  test("rules that fuse much", PATCHES, "gpu", rules_that_fuse_much, VARIANT_NAMES, 5 * SEEDS)
  test("the ready schedule", PATCHES, "roofline", rules_when_ready, VARIANT_NAMES)
end)
