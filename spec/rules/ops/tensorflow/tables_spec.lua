local kit = require("spec.rules.tensorflow_kit")
local spec = require("opcost.spec")
local cost, gives = kit.cost, kit.gives

describe("TensorFlow's lookup tables", function()
  it("look up one entry for each key", function()
    gives({ "i64[2,3]" }, "LookupTableFindV2", { "resource[]", "string[2,3]", "i64[]" })
    gives({ "f32[2,8]" }, "LookupTableFindV2", { "resource[]<f32[8]>", "i64[2]", "f32[8]" })
  end)

  it("charge a lookup 8 operations an element, and 16 times that for string keys", function()
    assert.costs({ ops = 80 }, cost("LookupTableFindV2", { "resource[]", "i64[10]", "i64[]" }))
    assert.costs({ ops = 1280 }, cost("LookupTableFindV2", { "resource[]", "string[10]", "i64[]" }))
  end)

  it("take longer on a GPU with a higher lookup_scale", function()
    local function time_ns(scale)
      local gpu = spec.rules("gpu", { dialect = "tensorflow", device = "h100", params = { lookup_scale = scale } })
      return gpu:op("LookupTableFindV2", { "resource[]", "i64[1000000]", "i64[]" }).time_ns
    end
    assert.is_true(time_ns(1024) > 2 * time_ns(8))
  end)

  it("take both factors of a lookup from parameters", function()
    local params = { lookup_scale = 2, string_key_scale = 3 }
    local rules = spec.rules("roofline", { dialect = "tensorflow", params = params })
    assert.costs({ ops = 60 }, rules:op("LookupTableFindV2", { "resource[]", "string[10]", "i64[]" }))
  end)
end)
