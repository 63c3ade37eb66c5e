-- A faulty rule or device file ends in an error, and harms nothing else.
local Folder = require("spec.support.folder")
local opcost = require("opcost")

local TEN = { gigaops = 10, gb_per_sec = 10 }
local LIMITS = { instructions = 1000000, memory_bytes = 8 << 20 }

-- Each Relu takes 100 + 800 ns.
local GRAPH = {
  inputs = { { name = "x", dtype = "float32", shape = { 1000 } } },
  nodes = {
    { op = "Relu", name = "first", inputs = { "x" }, outputs = { "a" } },
    { op = "Relu", name = "second", inputs = { "a" }, outputs = { "b" } },
  },
}

-- The body is on line 2.
local function rules(body)
  return { name = "mine", source = ('local rules = require("opcost.rules").new {}\n%s\nreturn rules'):format(body) }
end

local function cost(body) return ('rules:cost("Relu", function(op, ctx) %s end)'):format(body) end

local function time(model) return model:estimate():summary().totals.time_ns end

local engine, model
before_each(function()
  engine = opcost.new { device = TEN, limits = LIMITS }
  model = engine:graph(GRAPH)
end)

-- The message with which the rules fail. The same engine and model must then work without them.
local function failure(body)
  local passed, message = pcall(function()
    engine:set_rules { rules(body) }
    model:estimate()
  end)
  assert(not passed, "the rules did not fail")
  engine:set_rules {}
  assert.equal(1800, time(model))
  return message
end

describe("A rule file", function()
  for _, name in ipairs { "io", "os", "debug", "package", "coroutine", "load", "loadfile", "dofile", "print", "pcall",
    "xpcall", "collectgarbage", "getmetatable", "rawset", "_G" } do
    it("has no " .. name, function()
      assert.matches(("mine:2: '%s' is not defined"):format(name), failure("local _ = " .. name))
    end)
  end

  for _, name in ipairs { "io", "os", "lfs", "opcost", "opcost.core", "native" } do
    it("cannot require " .. name, function()
      assert.matches("mine:2: no module", failure(("require(%q)"):format(name)))
    end)
  end

  for what, case in pairs {
    ["draw a random number"] = { "math.random()", "field 'random'" },
    ["dump a function"] = { "string.dump(type)", "field 'dump'" },
    ["require a path"] = { "require('/etc/x')", "a module's name" },
    ["set a global"] = { "total = 0", "declare it local" },
    ["set a finalizer"] = { "setmetatable({}, { __gc = type })", "may not set __gc" },
    ["replace the metatable of its globals"] = { "setmetatable(_ENV, nil)", "may not replace" },
  } do
    it("cannot " .. what, function() assert.matches("mine:2: .*" .. case[2], failure(case[1])) end)
  end

  it("cannot be a compiled chunk", function()
    local chunk = string.dump(function() end)
    assert.error_matches(function() engine:set_rules { { name = "mine", source = chunk } } end, "compiled chunk")
  end)

  it("changes only its own copy of a library", function()
    local vandal = rules("math.max, string.rep, table.concat, require('opcost.rules').product = nil")
    local witness = rules("assert(math.max and string.rep and table.concat and require('opcost.rules').product)")
    engine:set_rules { vandal, witness }
    assert.equal(1800, time(model))
    assert.is_true(math.max ~= nil and string.rep ~= nil and table.concat ~= nil)
  end)

  it("cannot change the device for the rules that follow", function()
    assert.matches("mine:2: .*read%-only", failure(cost("ctx.device.gigaops = 1")))
  end)

  it("cannot change the work that a layer below keeps", function()
    local keeper = rules("local work = { time_ns = 5 } " .. cost("return work"))
    engine:set_rules { keeper, rules(cost("local _ = op.name; ctx:base(op).time_ns = 7; return ctx:base(op)")) }
    assert.equal(10, time(model))
  end)
end)

local FAULTS = {
  ["an endless loop"] = { "while true do end", "an endless loop" },
  ["an endless loop around the runtime"] = { "while true do pairs(math) end", "an endless loop" },
  ["endless tail calls"] = { "local function f() return f() end f()", "an endless loop" },
  ["runaway recursion"] = { "local function f() return 1 + f() end f()", "" },
  ["recursion through C"] = { "local function f() string.gsub('a', 'a', f) end f()", "stack overflow" },
  ["runaway allocation"] = { "local s = 'x' while true do s = s .. s end", "more than 8 MiB" },
  ["one huge allocation"] = { "local _ = ('x'):rep(1 << 30)", "more than 8 MiB" },
  ["an error"] = { "error('no luck')", "no luck" },
  ["an error that is a table"] = { "error({})", "not a string" },
}

for fault, case in pairs(FAULTS) do
  local code, words = case[1], case[2]

  describe(fault:gsub("^%l", string.upper) .. " is stopped and located", function()
    local function check(message, ...)
      for _, part in ipairs { words, ... } do assert.matches(part, message, 1, true) end
    end

    for kind, start in pairs { cost = '"Relu"', shape = '"Relu"', annotate = '"Relu"', fuse = '{ "Relu", "Relu" }',
      family = '"*"' } do
      it(("in a %s rule"):format(kind), function()
        check(failure(("rules:%s(%s, function() %s end)"):format(kind, start, code)), "node 'first' (Relu)", "mine:2")
      end)
    end

    it("in a device rule", function() check(failure(("rules:device(function() %s end)"):format(code)), "mine:2") end)

    it("while a rule file loads", function() check(failure(code), "mine") end)

    it("while a device file loads", function()
      check(select(2, pcall(engine.set_device, engine, { name = "card", source = code })), "card")
      assert.equal(1800, time(model))
    end)
  end)
end

-- With a high limit, counting starts only once a rule has passed many checkpoints.
describe("A limit that is reached while shipped rules are being read", function()
  for _, set in ipairs { "roofline", "grappler" } do
    it("does no lasting harm to " .. set, function()
      engine:set_rules { set }
      local expected = time(model)
      engine:set_rules { set }
      local instructions = 1
      repeat
        instructions = instructions + 250
        engine:set_limits { instructions = instructions }
      until pcall(time, model) or instructions > 100000
      assert.equal(expected, time(model))
    end)
  end
end)

describe("With a high limit, an endless loop is stopped and located", function()
  local STOPPED = "node 'first' %(Relu%): .*still running after"

  before_each(function() engine:set_limits { instructions = 10000000 } end)

  for what, code in pairs {
    ["while"] = "while true do end",
    ["repeat"] = "repeat until false",
    ["a numeric for"] = "for _ = 1, math.huge do end",
    ["a generic for"] = "for _ in math.abs, 1 do end",
    ["goto"] = "::again:: goto again",
    ["tail calls"] = "local function f() return f() end f()",
    ["branching recursion"] = "local function f(n) return n < 2 and 1 or f(n - 1) + f(n - 2) end f(99)",
    ["calls of other rules"] = "while true do ctx:base(op) end",
  } do
    it("for " .. what, function()
      local message = failure(cost(code))
      assert.matches(STOPPED, message)
      assert.matches("mine:2", message)
    end)
  end

  it("while a rule file loads", function()
    assert.matches("mine:2: still running after", failure("while true do end"))
  end)

  it("in a host's own rule", function()
    local set = require("opcost.rules").new {}
    set:cost("Relu", function() while true do end end)
    engine:set_rules { set }
    assert.matches(STOPPED, (select(2, pcall(model.estimate, model))))
  end)

  it("in a host's own rewrite", function()
    model:rewrite(function() while true do end end)
    assert.error_matches(function() model:estimate() end, "still running after")
  end)
end)

describe("A loop whose time goes into library calls is stopped and located", function()
  local FILLED = "local t = {} for i = 1, 100000 do t[i] = -i end "

  for what, code in pairs {
    ["joining strings"] = "local s = ('x'):rep(1 << 20) while true do s = s .. 'x' end",
    ["inserting at the front"] = FILLED .. "while true do table.insert(t, 1, 0) end",
    ["sorting"] = FILLED .. "while true do table.sort(t) end",
  } do
    it("for " .. what, function()
      engine:set_limits { instructions = 50000000 }
      assert.matches("node 'first' %(Relu%): mine:2: still running after 3 seconds", failure(cost(code)))
    end)
  end

  it("and so is a single move of more than any table holds", function()
    assert.matches("mine:2: table.move: too many elements", failure(cost("table.move({}, 1, 1 << 50, 2)")))
  end)
end)

describe("A nonsense result names the node and the rule", function()
  local function shape(result) return ('rules:shape("Relu", function(op) return %s end)'):format(result) end

  for what, body in pairs {
    ["work that is a number"] = cost("return 5"),
    ["a count that is text"] = cost("return { ops = 'many' }"),
    ["a NaN"] = cost("return { ops = 0 / 0 }"),
    ["an infinity"] = cost("return { read = math.huge }"),
    ["a negative count"] = cost("return { macs = -1 }"),
    ["a count past 64 bits"] = cost("return { macs = math.maxinteger }"),
    ["a time past 64 bits"] = cost("return { ops = 1 << 60, compute_efficiency = 1e-9 }"),
    ["an efficiency of 0"] = cost("return { memory_efficiency = 0 }"),
    ["a misspelt field"] = cost("return { writen = 1 }"),
    ["a view of no input"] = cost("return { alias = 2 }"),
    ["fusion into no input"] = cost("return { fused_into = 9 }"),
    ["an operand's negative traffic"] = cost("return { read = { -1 } }"),
    ["a rule that asks for its own work"] = cost("return ctx:cost(op)"),
    ["a shape that is text"] = shape("'big'"),
    ["an unknown dtype"] = shape("{ dtype = 'float33', shape = {} }"),
    ["a fractional dim"] = shape("{ dtype = 'float32', shape = { 1.5 } }"),
    ["a rank past the limit"] = shape("{ dtype = 'float32', shape = { ('x'):rep(65):byte(1, -1) } }"),
    ["a handle that holds itself"] = "local t = { dtype = 'variant' } t.holds = { t } " .. shape("t"),
    ["a negative number of runs"] = 'rules:annotate("Relu", function(op) op:runs(-1) end)',
    ["a fusion's negative count"] = 'rules:fuse({ "Relu", "Relu" }, function() return { ops = -1 } end)',
  } do
    it("for " .. what, function()
      local message = failure(body)
      assert.matches("node 'first' (Relu)", message, 1, true)
      assert.matches("mine:2", message)
    end)
  end
end)

describe("What a rule keeps from an earlier call is refused", function()
  for what, case in pairs {
    ["an op"] = { "op", "kept.type" },
    ["a tensor"] = { "op.inputs[1]", "kept.bytes" },
  } do
    it("for " .. what, function()
      local body = ("local _ = op.name; if kept then return { ops = %s } end kept = %s"):format(case[2], case[1])
      assert.matches("node 'second' .*mine:2: .*kept from an earlier call", failure("local kept " .. cost(body)))
    end)
  end

  it("and so is an op that a host's rule keeps past its engine", function()
    local set, kept = require("opcost.rules").new {}, nil
    set:cost("Relu", function(op) kept = op end)
    engine:set_rules { set }
    model:estimate()
    engine:close()
    collectgarbage()
    assert.error_matches(function() return kept.type end, "only by the running rule")
  end)
end)

describe("A host", function()
  it("gets an error from a handle that outlives its engine", function()
    local report = model:estimate()
    engine:close()
    for method, handle in pairs { layers = engine, estimate = model, summary = report } do
      assert.error_matches(function() handle[method](handle) end, "closed")
    end
  end)

  it("can use a model whose engine it has dropped", function()
    engine = nil
    collectgarbage()
    assert.equal(1800, time(model))
  end)

  for what, call in pairs {
    ["estimates with"] = function() model:estimate() end,
    ["closes"] = function() engine:close() end,
    ["closes a model of"] = function() local _ <close> = model end,
  } do
    it(("gets an error from a rule that %s its own engine"):format(what), function()
      local set = require("opcost.rules").new {}
      set:cost("Relu", call)
      engine:set_rules { set }
      assert.error_matches(function() model:estimate() end, "its own engine")
    end)
  end

  it("keeps its own hook, and its memory is not limited", function()
    local hook, mask, count = debug.gethook()
    local function own() end
    debug.sethook(own, "", 1000000)
    failure(cost("while true do end"))
    local after = debug.gethook()
    debug.sethook(hook, mask, count)
    assert.equal(own, after)
    assert.equal(16 << 20, #("x"):rep(16 << 20))
  end)
end)

describe("In a process of its own", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  it("the module sets no global", function()
    folder:write("host.lua", [[
      setmetatable(_G, { __newindex = function(_, name) error("it set " .. name) end })
      io.write(require("opcost").new():open("net.onnx"):estimate():count())]])
    assert.same({ status = 0, out = "4", err = "" }, folder:shell("lua5.4 host.lua"))
  end)

  for _, fault in ipairs { "an endless loop", "runaway recursion", "runaway allocation" } do
    it("the command's default limits stop " .. fault, function()
      folder:rules("mine.lua", cost(FAULTS[fault][1]))
      local result = folder:run("estimate --rules mine.lua " .. Folder.NET)
      assert.equal(1, result.status)
      assert.matches("node 'block/relu' %(Relu%): .*mine.lua:2", result.err)
    end)
  end
end)
