local kit = require("spec.engine.kit")
local opcost = require("opcost")

-- Ten operations and ten bytes a nanosecond, with nothing overlapped.
local LAUNCHING = { gigaops = 10, gb_per_sec = 10, launch_ns = 5, intermediate_bytes = 2000, resident_bytes = 1000 }

local function engine_of(rule, options)
  local rules = kit.costing("Relu", rule)
  rules:options(options or {})
  return opcost.new { device = LAUNCHING, rules = { "roofline", rules } }
end

local function with_kernels(kernels, options)
  return kit.unary(engine_of(function() return { ops = 100, kernels = kernels } end, options), "Relu")
end

describe("an op's further kernels", function()
  local MAIN_NS = 5 + 10 + 80

  it("each add a launch and the time of their own work", function()
    local node = with_kernels { { compute_ns = 7, read = 300, written = 100, overhead_ns = 2 } }
    assert.equal(MAIN_NS + 5 + 7 + 40 + 2, node.time_ns)
  end)

  it("count as often as they are launched, in time and in bytes", function()
    local node = with_kernels { { count = 3, read = 100 } }
    assert.same({ MAIN_NS + 3 * (5 + 10), 400 + 3 * 100, 400 }, { node.time_ns, node.read_bytes, node.written_bytes })
  end)

  it("may have their fields from a metatable", function()
    local kernel = setmetatable({ read = 100 }, { __index = { count = 3, read = 5000 } })
    assert.equal(MAIN_NS + 3 * (5 + 10), with_kernels({ kernel }).time_ns)
  end)

  it("find their operands in the cache as far as those fit", function()
    local function added_ns(bytes)
      local residency = { residency = true }
      return with_kernels({ { read = bytes } }, residency).time_ns - with_kernels({}, residency).time_ns
    end
    assert.same({ 5, 5 + 75, 5 + 300 }, { added_ns(1000), added_ns(1500), added_ns(3000) })
  end)

  it("decide the op's bound where they take most of its time", function()
    assert.equal("memory", with_kernels({ { compute_ns = 50 } }).bound)
    assert.equal("compute", with_kernels({ { compute_ns = 50, count = 2 } }).bound)
    assert.equal("latency", with_kernels({ { count = 20 } }).bound)
  end)

  it("are refused for a misspelt or senseless field", function()
    assert.error_matches(function() with_kernels { { writen = 1 } } end, "did you mean 'written'")
    assert.error_matches(function() with_kernels { { read = -1 } } end, "'read' must be a finite number, 0 or more")
    assert.error_matches(function() with_kernels { read = 1 } end, "'kernels' must be a list")
  end)
end)

describe("a rule that asks the core", function()
  it("for a kernel's time gets it without the launch", function()
    local engine = engine_of(function(_, ctx) return { time_ns = ctx:time { compute_ns = 7, read = 100 } } end)
    assert.equal(7 + 10, kit.unary(engine, "Relu").time_ns)
  end)

  it("for a kernel's time runs again when the overlap changes", function()
    local engine = engine_of(function(_, ctx) return { time_ns = ctx:time { compute_ns = 7, read = 100 } } end)
    local relu = { op = "Relu", inputs = { "x" }, outputs = { "y" } }
    local model = engine:graph { inputs = { { name = "x", dtype = "float32", shape = { 4 } } }, nodes = { relu } }
    assert.equal(7 + 10, model:estimate():summary().totals.time_ns)
    engine:set_overlap(true)
    assert.equal(10, model:estimate():summary().totals.time_ns)
  end)

  it("for the evicted share runs again when a parameter changes the cache", function()
    local rules = kit.costing("Relu", function(_, ctx) return { time_ns = 100 * ctx:evicted(1500) } end)
    rules:options { residency = true }
    rules:param("cache", 2000)
    rules:device(function(_, params) return { intermediate_bytes = params.cache } end)
    local engine = opcost.new { device = LAUNCHING, rules = { "roofline", rules } }
    local model = kit.model(engine, "f32[100]", { "y = Relu(x)" })
    assert.equal(50, kit.totals(model).time_ns)
    engine:set_param("cache", 3000)
    assert.equal(25, kit.totals(model).time_ns)
  end)
end)
