local calls = require("spec.rules.ops.aten.calls")
local spec = require("opcost.spec")

local roofline = spec.rules("roofline", { dialect = "aten" })

local X, BYTES = "f32[2,3]", 6 * 4

local function estimate(description)
  description.inputs = "x=f32[2,3]; out=f32[2,3]; maxima=f32[2]; places=i64[2]"
  return roofline:graph(calls.graph(description))
end

describe("an ATen op", function()
  it("takes memory for a new result", function()
    assert.costs({ output_bytes = BYTES }, estimate({ { "relu", "@x", gives = X } }).nodes[1])
  end)

  it("in place moves as many bytes, and takes no memory", function()
    local node = estimate({ { "relu_", "@x", gives = X } }).nodes[1]
    assert.costs({ read_bytes = BYTES, written_bytes = BYTES, output_bytes = 0 }, node)
  end)

  it("in place keeps what it overwrote alive", function()
    local report = estimate {
      { "exp", "@x", gives = "a=" .. X }, { "relu_", "@a", gives = "b=" .. X }, { "exp", "@b", gives = "c=" .. X },
      outputs = { "c" },
    }
    local alone = estimate { { "exp", "@x", gives = "c=" .. X }, { "exp", "@c", gives = "d=" .. X }, outputs = { "d" } }
    assert.equal(alone.totals.peak_activation_bytes, report.totals.peak_activation_bytes)
  end)

  it("with `out` does not read that, and takes no memory", function()
    local node = estimate({ { "add", "@x", "other: @x", "out: @out", _overload = "out", gives = X } }).nodes[1]
    assert.costs({ ops = 6, read_bytes = 2 * BYTES, written_bytes = BYTES, output_bytes = 0 }, node)
  end)

  it("may be given a tensor for each of several results", function()
    local call = { "max", "@x", "max: @maxima", "max_values: @places", dim = 1, _overload = "dim_max",
      gives = "f32[2]; i64[2]" }
    assert.costs({ read_bytes = BYTES, written_bytes = 2 * (4 + 8), output_bytes = 0 }, estimate({ call }).nodes[1])
  end)

  it("that is a custom one is marked, and has its recorded shapes", function()
    local report = estimate { { "demo:gate", "@x", gives = "f32[2]" } }
    assert.costs({ read_bytes = BYTES, written_bytes = 2 * 4, inaccurate = true }, report.nodes[1])
    assert.equal(1, #report.unruled_ops)
  end)

  it("counts the values of a packed weight as parameters", function()
    local call = { "_weight_int4pack_mm", "@x", "mat2: @w", gives = "f32[2,16]" }
    local graph = calls.graph { inputs = "x=f32[2,32]", weights = "w=u8[16,16]", call }
    assert.costs({ params = 16 * 32 }, roofline:graph(graph).totals)
  end)

  it("names an argument that it lacks", function()
    assert.error_matches(function() estimate { { "index_put", "@x", gives = X } } end, "the tensor 'values' is missing")
  end)
end)

describe("the geometry of an ATen view", function()
  local function geometry_of(call)
    local seen
    local observer = require("opcost.rules").new {}
    observer:family("copy", function(_, work)
      seen = work.geometry
      return work
    end)
    spec.rules({ "roofline", observer }):graph(calls.graph { inputs = "x=f32[2,3,4,5]", call })
    return seen
  end

  it("says where `movedim` puts the dims that it does not name", function()
    local call = { "movedim", "@x", source = { 0, 3 }, destination = { 2, 0 }, gives = "f32[5,3,2,4]/1,20,60,5" }
    assert.same({ 4, 2, 1, 3 }, geometry_of(call).perm)
  end)

  it("says which dims `select` keeps", function()
    assert.same({ 1, 2, 4 }, geometry_of({ "select", "@x", dim = -2, gives = "f32[2,3,5]/60,20,1" }).source_axes)
  end)
end)
