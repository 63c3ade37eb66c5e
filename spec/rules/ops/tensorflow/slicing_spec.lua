local kit = require("spec.rules.tensorflow_kit")
local gives, refuses = kit.gives, kit.refuses

describe("StridedSlice", function()
  it("does x[1:, ::-2, None, ..., -1]", function()
    local bounds = { "f32[5,6,7,8]", "i32[5]={1,0,0,0,-1}", "i32[5]={0,0,0,0,0}", "i32[5]={1,-2,1,1,1}" }
    local masks = { begin_mask = 2, end_mask = 3, new_axis_mask = 4, ellipsis_mask = 8, shrink_axis_mask = 16 }
    gives({ "f32[4,3,1,7]" }, "StridedSlice", bounds, masks)
  end)

  it("keeps the other dims where a bound is unknown", function()
    gives({ "f32[?,6]" }, "StridedSlice", { "f32[5,6]", "i32[1]", "i32[1]", "i32[1]={1}" })
  end)

  it("refuses more indices than dims", function()
    local two = "i32[2]={1,1}"
    refuses("2 indices are too many for [5]", "StridedSlice", { "f32[5]", two, two, two })
  end)

  it("costs the result that an op record states, even if its bounds do not fit", function()
    local two = "i32[2]={1,1}"
    assert.costs({ read_bytes = 3 * 4 }, kit.cost("StridedSlice", { "f32[5]", two, two, two }, {}, { "f32[3]" }))
  end)
end)

describe("Slice", function()
  it("reaches the end with a size of -1", function()
    gives({ "f32[2,3]" }, "Slice", { "f32[4,5]", "i32[2]={1,2}", "i32[2]={2,-1}" })
  end)

  it("refuses to pass the end", function()
    refuses("a slice of 4 from 1 does not fit a dim of 4", "Slice", { "f32[4]", "i32[1]={1}", "i32[1]={4}" })
  end)
end)
