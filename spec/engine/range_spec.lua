local opcost = require("opcost")

-- An op takes a nanosecond for each element, times its parameter.
local RULES = [[
local rules = require("opcost.rules").new { name = "mine", extends = "roofline" }
rules:param("relu", 1)
rules:param("neg", 1)
rules:param("twice", 0, { switch = true })
rules:cost("Relu", function(op, ctx)
  return { family = "elementwise", time_ns = op.inputs[1].elements * ctx.params.relu * (1 + ctx.params.twice) }
end)
rules:cost("Neg", function(op, ctx)
  return { family = "elementwise", time_ns = op.inputs[1].elements * ctx.params.neg }
end)
rules:cost("Abs", function(op) return { family = "sort", time_ns = op.inputs[1].elements } end)
rules:cost("Exp", function(op) return { family = "elementwise", time_ns = op.inputs[1].elements, macs = 1 } end)
rules:cost("Sin", function(op)
  return { family = "elementwise", time_ns = op.inputs[1].elements, uncalibrated = "the angles are small" }
end)
return rules
]]

local function fitted_set(rules, params, model_error)
  local elementwise = { error = 0.25, shortest_ns = 800, longest_ns = 1000, mac_dtypes = { "bfloat16" } }
  local reached = {}
  for name in pairs(params) do table.insert(reached, name) end
  local families = { elementwise = elementwise }
  local evidence = { rules = rules, model_error = model_error, families = families, params = reached }
  return { calibrated = "some times", params = params, evidence = evidence }
end

local function card(model_error)
  local device = fitted_set("mine", { relu = 1 }, model_error)
  device.name, device.gigaops, device.gb_per_sec = "card", 10, 10
  return device
end

local function new_engine(device)
  return opcost.new { device = device or card(), rules = { { name = "mine", source = RULES } } }
end

-- A model of unconnected nodes, each given as its op, its elements, and perhaps its dtype.
local function model_of(engine, ops)
  local graph = { inputs = {}, nodes = {}, outputs = {} }
  for i, op in ipairs(ops) do
    graph.inputs[i] = { name = "x" .. i, dtype = op[3] or "float16", shape = { op[2] } }
    graph.nodes[i] = { name = "n" .. i, op = op[1], inputs = { "x" .. i }, outputs = { "y" .. i } }
    graph.outputs[i] = "y" .. i
  end
  return engine:graph(graph)
end

local function summary_of(engine, ...) return model_of(engine, { ... }):estimate():summary() end

local function range_of(summary) return { summary.totals.time_low_ns, summary.totals.time_high_ns } end

local function reason_of(engine, op)
  local parts = summary_of(engine, op).uncalibrated
  return parts and parts[1].cause .. ": " .. parts[1].reason
end

describe("the range of a calibrated time", function()
  it("is its families' error, where only ops were measured", function()
    local summary = summary_of(new_engine(), { "Relu", 1000 }, { "Relu", 3000 })
    assert.same({ 4000 / 1.25, 4000 * 1.25 }, range_of(summary))
    assert.equal(0, summary.totals.uncalibrated_ns)
    assert.is_nil(summary.uncalibrated)
  end)

  it("is the error of whole models, where those were measured", function()
    local ops = {}
    for i = 1, 10 do ops[i] = { "Relu", 989 + 2 * i } end
    assert.same({ 9091, 11000 }, range_of(summary_of(new_engine(card(0.1)), table.unpack(ops))))
  end)

  it("is an op's error, where that op is the whole model", function()
    assert.same({ 800, 1250 }, range_of(summary_of(new_engine(card(0.1)), { "Relu", 1000 })))
  end)

  it("leaves out what was measured", function()
    local model = model_of(new_engine(), { { "Relu", 1000 }, { "Abs", 1000 } })
    model:measure { n2 = 500 }
    local summary = model:estimate():summary()
    assert.same({ 800 + 500, 1250 + 500 }, range_of(summary))
    assert.equal(0, summary.totals.uncalibrated_ns)
  end)

  it("is given for a node, with the parameters that it read", function()
    local explanation = model_of(new_engine(), { { "Relu", 1000 } }):estimate():explain(1)
    assert.same({ 800, 1250 }, { explanation.timing.time_low_ns, explanation.timing.time_high_ns })
    assert.same({ "relu", "twice" }, explanation.params)
  end)
end)

describe("a time is uncalibrated", function()
  it("in a family that was not measured, and may be twice off", function()
    local summary = summary_of(new_engine(), { "Abs", 1000 }, { "Abs", 1000 })
    local reason = "nothing was measured of the family sort"
    assert.same({ { cause = "family", reason = reason, time_ns = 2000, nodes = 2 } }, summary.uncalibrated)
    assert.same({ 1000, 4000 }, range_of(summary))
  end)

  it("for one reason, which is listed once, in families that are all borrowed from one card", function()
    local device = card()
    device.evidence.card = "another card"
    device.evidence.families.sort = device.evidence.families.elementwise
    local parts = summary_of(new_engine(device), { "Relu", 1000 }, { "Abs", 1000 }).uncalibrated
    local reason = "values are borrowed from another card"
    assert.same({ { cause = "borrowed", reason = reason, time_ns = 2000, nodes = 2 } }, parts)
  end)

  it("by more, if the starting values were further off where they were measured", function()
    local device = card()
    device.evidence.start_error = 9
    assert.same({ 100, 10000 }, range_of(summary_of(new_engine(device), { "Abs", 1000 })))
  end)

  it("in part, which widens the range", function()
    local summary = summary_of(new_engine(), { "Relu", 1000 }, { "Abs", 1000 })
    assert.equal(1000, summary.totals.uncalibrated_ns)
    -- Half of the time has the error log(1.25). With the other half twice as long, the whole is 1.5 times.
    local high = 2000 * math.exp(math.sqrt((math.log(1.25) / 2) ^ 2 + math.log(1.5) ^ 2))
    assert.near(high, summary.totals.time_high_ns, 0.5)
  end)

  it("where it rests on a parameter that no measurement reached", function()
    assert.equal("parameter: no measurement reached the parameter neg", reason_of(new_engine(), { "Neg", 1000 }))
  end)

  it("at sizes more than eight times outside those measured", function()
    local engine = new_engine()
    assert.is_nil(reason_of(engine, { "Relu", 100 }))
    assert.is_nil(reason_of(engine, { "Relu", 8000 }))
    assert.equal("size: ops are far smaller than any measured elementwise", reason_of(engine, { "Relu", 99 }))
    assert.equal("size: ops are far larger than any measured elementwise", reason_of(engine, { "Relu", 8001 }))
  end)

  it("for MACs in a dtype of another width", function()
    assert.is_nil(reason_of(new_engine(), { "Exp", 1000, "float16" }))
    assert.matches("^dtype: ", reason_of(new_engine(), { "Exp", 1000, "float32" }))
  end)

  it("where its rule has assumed something", function()
    assert.equal("assumed: the angles are small", reason_of(new_engine(), { "Sin", 1000 }))
  end)

  it("while a parameter is set, but not a switch", function()
    local engine = new_engine()
    engine:set_param("twice", 1)
    assert.is_nil(reason_of(engine, { "Relu", 1000 }))
    engine:set_param("relu", 2)
    assert.equal("set: relu is not at its fitted value", reason_of(engine, { "Relu", 1000 }))
    engine:set_param("relu", 1)
    assert.is_nil(reason_of(engine, { "Relu", 1000 }))
  end)

  describe("under a layer that was not fitted", function()
    local function with_layer(body)
      local source = ('local rules = require("opcost.rules").new {} %s return rules'):format(body)
      local rules = { { name = "mine", source = RULES }, { name = "more.lua", source = source } }
      return opcost.new { device = card(), rules = rules }
    end

    it("for the ops that it costs", function()
      local engine = with_layer('rules:cost("Relu", function(op, ctx) return ctx:base(op) end)')
      assert.equal("layer: the rules of more.lua were not fitted", reason_of(engine, { "Relu", 1000 }))
      assert.is_nil(reason_of(engine, { "Exp", 1000 }))
    end)

    it("for the ops that it fuses", function()
      local nodes = {
        { op = "Relu", inputs = { "x" }, outputs = { "y" } }, { op = "Relu", inputs = { "y" }, outputs = { "z" } },
      }
      local inputs = { { name = "x", dtype = "float16", shape = { 1000 } } }
      local graph = { inputs = inputs, nodes = nodes, outputs = { "z" } }
      local summary = with_layer('rules:fuse({ "Relu", "Relu" })'):graph(graph):estimate():summary()
      assert.equal("layer", summary.uncalibrated[1].cause)
    end)
  end)

  it("where its values are borrowed from another runtime's fit", function()
    local device = card()
    device.sets = { other = fitted_set("other", { relu = 5, neg = 3 }) }
    local summary = summary_of(new_engine(device), { "Relu", 1000 }, { "Neg", 1000 })
    assert.equal(1000 + 3000, summary.totals.time_ns)
    assert.equal(3000, summary.totals.uncalibrated_ns)
    assert.equal("values are borrowed from the fit for other", summary.uncalibrated[1].reason)
  end)

  it("and borrows over a default that its own data read, only from a fit to more families", function()
    local device = card()
    device.params = {}
    device.sets = { other = fitted_set("other", { relu = 5 }) }
    assert.equal(1000, summary_of(new_engine(device), { "Relu", 1000 }).totals.time_ns)
    device.sets.other.evidence.families.sort = {}
    assert.equal(5000, summary_of(new_engine(device), { "Relu", 1000 }).totals.time_ns)
  end)

  it("where the device has no record of its fit", function()
    local device = card()
    device.evidence = nil
    local summary = summary_of(new_engine(device), { "Relu", 3000 })
    assert.equal("card does not record what its fit reached, or its errors", summary.uncalibrated[1].reason)
    assert.same({ 2000, 4500 }, range_of(summary))
    assert.matches("^parameter: ", reason_of(new_engine(device), { "Neg", 1000 }))
  end)

  it("where the device was never fitted", function()
    local engine = new_engine { name = "plain", gigaops = 10, gb_per_sec = 10 }
    assert.equal("no_fit: these rules were not fitted to plain", reason_of(engine, { "Relu", 1000 }))
  end)

  describe("on a device that extends a fitted one", function()
    local function cause_on(device) return reason_of(opcost.new { device = device }, { "Relu", 1000000 }) end

    it("if it is another card", function()
      assert.is_nil(cause_on { extends = "h100", memory_bytes = 1e9 })
      assert.equal("borrowed: values are borrowed from h100", cause_on { extends = "h100", gb_per_sec = 5000 })
    end)

    it("if it changes a value by hand", function()
      local reason = "parameter: no measurement reached the parameter launch_ns"
      assert.equal(reason, cause_on { extends = "h100", params = { launch_ns = 3000 } })
    end)
  end)
end)

describe("a device's evidence", function()
  it("is checked", function()
    local device = card()
    device.evidence.families.elementwise.error = -1
    assert.error_matches(function() new_engine(device) end, "'error' must be a number, 0 or more")
  end)
end)
