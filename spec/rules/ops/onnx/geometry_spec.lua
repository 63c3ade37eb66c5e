-- What the ONNX rules tell a runtime, so that it need not read an op's type, attributes or operand positions.
local spec = require("opcost.spec")

---The geometry that a layer above roofline is given, with each operand replaced by its position.
local function geometry(family, op, inputs, attrs)
  local seen = { positions = {} }
  local layer = require("opcost.rules").new { extends = "roofline" }
  layer:family(family, function(_, work)
    for field, value in pairs(work.geometry) do seen[field] = value end
    for role, tensor in pairs(work.geometry.operands) do seen.positions[role] = tensor.position end
    return work
  end)
  spec.rules(layer):op(op, inputs, attrs)
  return seen
end

local X, SCALE, ZERO = "f32[4,6]", "f32[]", "u8[]"

describe("an ONNX op's geometry", function()
  it("names the function of an elementwise op", function()
    assert.equal("power", geometry("elementwise", "Pow", { X, X }).computes)
    assert.equal("cast", geometry("elementwise", "CastLike", { X, "f16[1]" }).computes)
    assert.equal("gelu_tanh", geometry("elementwise", "Gelu", { X }, { approximate = "tanh" }).computes)
  end)

  it("fixes the layout of Gemm's weights, and not of MatMul's", function()
    assert.is_true(geometry("product", "Gemm", { X, "f32[6,2]" }).fixed_layout)
    assert.is_false(geometry("product", "MatMul", { X, "f32[6,2]" }).fixed_layout)
  end)

  it("finds a quantised convolution's operands among their scales", function()
    local inputs = { "u8[1,2,5]", SCALE, ZERO, "u8[4,2,3]", SCALE, ZERO, SCALE, ZERO, "i32[4]" }
    assert.same({ source = 1, weights = 4, bias = 9 }, geometry("convolution", "QLinearConv", inputs).positions)
  end)

  it("gives attention's mask", function()
    local heads = "f32[1,2,3,8]"
    local positions = geometry("attention", "Attention", { heads, heads, heads, "bool[3,3]" }).positions
    assert.same({ query = 1, key = 2, value = 3, mask = 4 }, positions)
  end)

  it("gives a slice a step along every dim", function()
    local inputs = { X, "i64[1]={5}", "i64[1]={0}", "i64[1]={-1}", "i64[1]={-2}" }
    assert.same({ 1, -2 }, geometry("copy", "Slice", inputs).steps)
  end)

  it("gives a gather's axis and indices", function()
    local gather = geometry("gather", "Gather", { X, "i64[3]" }, { axis = 1 })
    assert.equal(1, gather.axis)
    assert.same({ source = 1, indices = 2 }, gather.positions)
  end)

  it("gives a pad's mode", function()
    assert.equal("reflect", geometry("copy", "Pad", { X, "i64[4]={1,1,1,1}" }, { mode = "reflect" }).mode)
  end)
end)
