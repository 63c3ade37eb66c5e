local spec = require("opcost.spec")

-- The geometry that a layer above roofline is given for an op of this family.
local function geometry(family, op, inputs, attrs)
  local layer, seen = require("opcost.rules").new { extends = "roofline" }, nil
  layer:family(family, function(_, work)
    seen = work.geometry
    return work
  end)
  spec.rules(layer):op(op, inputs, attrs)
  return seen
end

local function assert_has(expected, actual)
  local picked = {}
  for field in pairs(expected) do picked[field] = actual[field] end
  assert.same(expected, picked)
end

describe("the geometry of", function()
  it("a product folds a batch against one matrix into its rows", function()
    assert_has({ batch = 1, m = 4 * 2, n = 5, k = 3 }, geometry("product", "MatMul", { "f32[4,2,3]", "f32[3,5]" }))
  end)

  it("a product broadcasts the batch dims of both sides", function()
    local g = geometry("product", "MatMul", { "f32[4,1,2,3]", "f32[6,3,5]" })
    assert_has({ batch = 4 * 6, m = 2, n = 5, k = 3 }, g)
  end)

  it("an einsum is that of the same product", function()
    local g = geometry("product", "Einsum", { "f32[4,2,3]", "f32[4,5,3]" }, { equation = "bmk,bnk->bmn" })
    assert_has({ batch = 4, m = 2, n = 5, k = 3 }, g)
  end)

  it("a transposed convolution is that of the convolution that it undoes", function()
    local g = geometry("convolution", "ConvTranspose", { "f32[1,6,4]", "f32[6,10,2]" }, { strides = { 2 } })
    assert_has({ pass = "input_gradient", in_channels = 10, out_channels = 6, input = { 8 }, output = { 4 } }, g)
  end)

  it("attention tells query heads from key and value heads", function()
    local inputs = { "f32[2,5,64]", "f32[2,7,16]", "f32[2,7,24]" }
    local g = geometry("attention", "Attention", inputs, { q_num_heads = 8, kv_num_heads = 2, is_causal = 1 })
    assert_has({ heads = 8, kv_heads = 2, q_length = 5, kv_length = 7, head_size = 8, value_size = 12 }, g)
    assert_has({ batch = 2, causal = true, mask = false }, g)
  end)

  it("a reduction has what follows its last axis as inner", function()
    local g = geometry("reduction", "ReduceSum", { "f32[2,3,5,7,11]", "i64[2]={1,3}" })
    assert_has({ kind = "sum", outer = 2 * 5, reduced = 3 * 7, inner = 11 }, g)
  end)

  it("a softmax has one axis as its row", function()
    assert_has({ outer = 2, reduced = 3, inner = 5 }, geometry("softmax", "Softmax", { "f32[2,3,5]" }, { axis = 1 }))
  end)

  it("a group normalisation has a row for each sample and group", function()
    local g = geometry("normalization", "GroupNormalization", { "f32[2,6,5]", "f32[6]", "f32[6]" }, { num_groups = 3 })
    assert_has({ kind = "group", outer = 2 * 3, reduced = 2 * 5, inner = 1 }, g)
  end)

  it("an elementwise op sorts its inputs by size", function()
    local g = geometry("elementwise", "Where", { "bool[8]", "f32[4,8]", "f32[]" })
    assert_has({ elements = 32, full = 1, broadcast = 1, scalars = 1 }, g)
  end)

  it("a transpose has a 1-based permutation", function()
    local g = geometry("copy", "Transpose", { "f32[2,3,5]" }, { perm = { 0, 2, 1 } })
    assert_has({ kind = "transpose", dims = { 2, 3, 5 }, perm = { 1, 3, 2 } }, g)
  end)

  it("a gather has rows as long as what follows its axis", function()
    local g = geometry("gather", "Gather", { "f32[2,100,5]", "i64[3]" }, { axis = 1 })
    assert_has({ elements = 30, rows = 6, row = 5, table_elements = 1000 }, g)
  end)
end)
