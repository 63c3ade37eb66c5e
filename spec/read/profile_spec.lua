local Folder = require("spec.support.folder")
local files = require("spec.read.support.files")
local json = require("opcost.json")

local NS_PER_US = 1000
local SHAPE = { 2, 3 }

local function tensor(name, dtype, shape, value) return { name = name, dtype = dtype, shape = shape, value = value } end

local function node(op, name, inputs, output, more)
  local made = more or {}
  made.op, made.name, made.inputs, made.outputs = op, name, inputs, { output }
  return made
end

local function model_of(nodes, functions)
  return files.engine():graph {
    dialect = "onnx", opset = 20, nodes = nodes, outputs = { "y" }, functions = functions,
    inputs = { tensor("x", "float32", SHAPE), tensor("p", "bool", {}) },
    weights = { tensor("three", "int64", {}, { 3 }), tensor("yes", "bool", {}, { 1 }),
      tensor("w", "float32", { 3, 3 }) },
  }
end

-- A Loop of at most 3 trips of one Relu. It ends early if `condition` is "p".
local function loop(name, input, output, condition)
  local body = {
    inputs = { tensor("i", "int64", {}), tensor("c", "bool", {}), tensor("s", "float32", SHAPE) },
    nodes = { node("Relu", "Relu_0", { "s" }, "t") },
    outputs = { "c", "t" },
  }
  return node("Loop", name, { "three", condition or "yes", input }, output, { attrs = { body = body } })
end

-- A node's event. `body` holds the events within it, and `us` is its time without them.
local function event(name, op, index, us, more)
  local made = more or {}
  made.name, made.op, made.index, made.us = name, op, index, us
  return made
end

-- Adds events as onnxruntime writes them, each when it ends. Returns the clock after the last.
local function add_events(lines, events, clock)
  for _, it in ipairs(events) do
    local start = clock
    clock = add_events(lines, it.body or {}, start + 1) + it.us - 1
    local args = { op_name = it.op, node_index = tostring(it.index) }
    if it.shape then args.input_type_shape = { { float = it.shape } } end
    local name = it.name .. "_kernel_time"
    lines[#lines + 1] = json.encode { cat = "Node", tid = 1, ts = start, dur = clock - start, name = name, args = args }
  end
  return clock
end

local function profile_of(...)
  local lines, clock = {}, 0
  for _, run in ipairs { ... } do
    clock = add_events(lines, run, clock)
    lines[#lines + 1] = '{"name": "model_run"}'
  end
  return "[" .. table.concat(lines, ",\n") .. "]"
end

local function trips(...)
  local events = {}
  for i, us in ipairs { ... } do events[i] = event("Relu_0", "Relu", 0, us) end
  return { body = events }
end

describe("An onnxruntime profile", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  -- Microseconds by measured node, and the report's summary.
  local function measured(model, text)
    folder:write("costs", text)
    model:measure(folder.path .. "/costs")
    local report, times = model:estimate(), {}
    for _, it in report:nodes() do
      if it.measured then times[it.name] = it.time_ns // NS_PER_US end
    end
    return times, report:summary()
  end

  it("gives a loop its time without its body's, and the body the mean of its trips", function()
    local text = profile_of { event("loop", "Loop", 0, 7, trips(10, 10, 40)) }
    local times, summary = measured(model_of { loop("loop", "x", "y") }, text)
    assert.same({ loop = 7, ["loop/Relu_0"] = 20 }, times)
    assert.equal(67 * NS_PER_US, summary.totals.time_ns)
  end)

  it("keeps apart the unnamed nodes of different graphs", function()
    local model = model_of { node("Relu", "Relu_0", { "x" }, "a"), loop("Loop_1", "a", "b"), loop("Loop_2", "b", "y") }
    local times = measured(model, profile_of { event("Relu_0", "Relu", 0, 8000),
      event("Loop_1", "Loop", 1, 2, trips(5, 5, 5)), event("Loop_2", "Loop", 2, 3, trips(9, 9, 9)) })
    assert.same({ Relu_0 = 8000, Loop_1 = 2, ["Loop_1/Relu_0"] = 5, Loop_2 = 3, ["Loop_2/Relu_0"] = 9 }, times)
  end)

  it("gives the trips of a loop that data ends, which stay marked", function()
    local text = profile_of { event("loop", "Loop", 0, 7, trips(10, 10)) }
    local _, summary = measured(model_of { loop("loop", "x", "y", "p") }, text)
    assert.same({ 27 * NS_PER_US, true }, { summary.totals.time_ns, summary.totals.inaccurate })
  end)

  it("shows which branch is taken", function()
    local function branch(op, inputs)
      return { nodes = { node(op, op .. "_0", inputs, "a"), node("Tanh", "Tanh_1", { "a" }, "b") }, outputs = { "b" } }
    end
    local attrs = { then_branch = branch("MatMul", { "x", "w" }), else_branch = branch("Relu", { "x" }) }
    local body = { event("Relu_0", "Relu", 0, 4), event("Tanh_1", "Tanh", 1, 5) }
    local text = profile_of { event("if", "If", 0, 2, { body = body }) }
    local _, summary = measured(model_of { node("If", "if", { "p" }, "y", { attrs = attrs }) }, text)
    assert.same({ 11 * NS_PER_US, 0 }, { summary.totals.time_ns, summary.totals.macs })
  end)

  -- The call "outer" runs the function G, which calls F. The call "plain" runs F.
  local function calls(name_in_f)
    local function call(name, callee, input, output)
      return node(callee, name, { input }, output, { calls = callee })
    end
    local function body(name, only)
      return { name = name, inputs = { { name = "i" } }, nodes = { only }, outputs = { "o" } }
    end
    return model_of({ call("outer", "G", "x", "a"), call("plain", "F", "a", "y") },
      { body("F", node("Relu", name_in_f, { "i" }, "o")), body("G", call("inner", "F", "i", "o")) })
  end

  it("names a function's nodes by the order in which calls are inlined, the outer ones first", function()
    local times = measured(calls("n"), profile_of { event("_inlfunc_F_token_0_n", "Relu", 4, 30),
      event("_inlfunc_F_n", "Relu", 3, 20) })
    assert.same({ ["outer/inner/n"] = 30, ["plain/n"] = 20 }, times)
  end)

  it("numbers a function's unnamed nodes in that order", function()
    local text = profile_of { event("Relu_4", "Relu", 4, 30), event("Relu_3", "Relu", 3, 20) }
    local times = measured(calls("Relu_0"), text)
    assert.same({ ["outer/inner/Relu_0"] = 30, ["plain/Relu_0"] = 20 }, times)
  end)

  local function run_at(shape, us) return { event("a", "Relu", 0, us, { shape = shape }) } end

  it("is not used where its shapes are not the model's", function()
    local times, summary = measured(model_of { node("Relu", "a", { "x" }, "y") }, profile_of(run_at({ 64, 3 }, 9)))
    assert.same({ {}, { "a" }, {} }, { times, summary.mismatched_measurements, summary.unmatched_measurements })
  end)

  it("gives the runs at the model's shapes, if it has others too", function()
    local text = profile_of(run_at(SHAPE, 900), run_at(SHAPE, 4), run_at({ 64, 3 }, 90), run_at({ 64, 3 }, 90))
    assert.same({ a = 4 }, (measured(model_of { node("Relu", "a", { "x" }, "y") }, text)))
  end)

  it("may have its dims written as reals", function()
    local text = '[{"name": "a_kernel_time", "dur": 9.0, "args": {"input_type_shape": [{"float": [2.0, 3.0]}]}}]'
    assert.same({ a = 9 }, (measured(model_of { node("Relu", "a", { "x" }, "y") }, text)))
  end)

  it("may lack an input, as it does a packed weight", function()
    local model = model_of { node("MatMul", "a", { "x", "w" }, "y") }
    assert.same({ a = 9 }, (measured(model, profile_of(run_at(SHAPE, 9)))))
  end)

  it("is needed to settle a size: times alone leave its counts marked", function()
    local model = model_of { node("NonZero", "find", { "x" }, "a"), node("Neg", "use", { "a" }, "y") }
    local times, summary = measured(model, "name,time_us\nfind,4\nuse,2")
    assert.same({ { find = 4, use = 2 }, true }, { times, summary.totals.inaccurate })
    assert.equal(0, summary.totals.inaccurate_ns)
  end)

  it("and a CSV file give a loop's whole time if they time nothing within it", function()
    for _, text in ipairs { profile_of { event("loop", "Loop", 0, 50) }, "name,time_us\nloop,50" } do
      local times, summary = measured(model_of { loop("loop", "x", "y") }, text)
      assert.same({ loop = 50, ["loop/Relu_0"] = 0 }, times)
      assert.equal(50 * NS_PER_US, summary.totals.time_ns)
    end
  end)
end)
