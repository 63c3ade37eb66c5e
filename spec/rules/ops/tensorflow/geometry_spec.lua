-- What TensorFlow's ops tell a layer above roofline, which reads neither their types nor their attributes.
local kit = require("spec.rules.tensorflow_kit")
local spec = require("opcost.spec")

---The geometry of an op of this family, and the position of the input that has each role.
local function geometry_of(family, op, inputs, attrs)
  local layer = require("opcost.rules").new { extends = "roofline" }
  local geometry, positions = nil, {}
  layer:family(family, function(_, work)
    geometry = work.geometry
    for role, tensor in pairs(geometry.operands) do
      positions[role] = tensor.position
    end
    return work
  end)
  spec.rules(layer, { dialect = "tensorflow" }):op(op, inputs, attrs)
  return geometry, positions
end

describe("the geometry of TensorFlow's", function()
  it("BiasAdd is that of an add", function()
    assert.equal("add", geometry_of("elementwise", "BiasAdd", { "f32[2,3]", "f32[3]" }).computes)
  end)

  it("Cast is that of a cast", function()
    assert.equal("cast", geometry_of("elementwise", "Cast", { "f32[2,3]" }, { DstT = "float16" }).computes)
  end)

  it("x[0, None, ::-2] has a step for each dim of x, and says where each dim of the result comes from", function()
    local inputs = { "f32[5,6,7]", "i32[3]={0,0,0}", "i32[3]={0,0,0}", "i32[3]={1,1,-2}" }
    local masks = { shrink_axis_mask = 1, new_axis_mask = 2, begin_mask = 4, end_mask = 4 }
    local geometry = geometry_of("copy", "StridedSlice", inputs, masks)
    assert.same({ 1, -2, 1 }, geometry.steps)
    assert.same({ 0, 2, 3 }, geometry.source_axes)
  end)

  it("x[..., 0] leaves the last dim out of the result", function()
    local inputs = { "f32[5,6,7]", "i32[2]={0,0}", "i32[2]={0,1}", "i32[2]={1,1}" }
    local geometry = geometry_of("copy", "StridedSlice", inputs, { ellipsis_mask = 1, shrink_axis_mask = 2 })
    assert.same({ 1, 2 }, geometry.source_axes)
  end)

  it("MirrorPad is that of a pad that reflects", function()
    assert.equal("reflect", geometry_of("copy", "MirrorPad", { "f32[4]", "i32[1,2]={1,1}" }).mode)
  end)

  it("Split has its source after its axis", function()
    local _, positions = geometry_of("copy", "Split", { "i32[]={0}", "f32[4,3]" }, { num_split = 2 })
    assert.same({ source = 2 }, positions)
  end)

  it("GatherV2 has its axis and its indices", function()
    local geometry, positions = geometry_of("gather", "GatherV2", { "f32[4,5,6]", "i32[2]", "i32[]={1}" })
    assert.equal(1, geometry.axis)
    assert.same({ source = 1, indices = 2 }, positions)
  end)

  it("fused product has its bias", function()
    local inputs = { "f32[2,3]", "f32[3,4]", "f32[4]" }
    local _, positions = geometry_of("product", "_FusedMatMul", inputs, { fused_ops = { "BiasAdd" } })
    assert.same({ source = 1, weights = 2, bias = 3 }, positions)
  end)

  it("Conv2DBackpropInput has the gradient as its source, and not the vector of sizes", function()
    local inputs = { "i32[4]={1,4,4,3}", "f32[3,3,3,5]", "f32[1,4,4,5]" }
    local _, positions = geometry_of("convolution", "Conv2DBackpropInput", inputs, kit.window("SAME", 1))
    assert.same({ source = 3, weights = 2 }, positions)
  end)
end)
