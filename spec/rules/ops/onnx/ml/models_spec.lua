local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

local function predict(op, attrs)
  return roofline:op("ai.onnx.ml:" .. op, { "f32[10,2]" }, attrs, { outputs = { "f32[10,1]" } })
end

cases("the shapes of ops.onnx.ml.models", {
  { "scores each class", "ai.onnx.ml:TreeEnsembleClassifier", { "f32[5,4]" },
    { classlabels_strings = { "a", "b", "c" } }, opset = 3, gives = { "string[5]", "f32[5,3]" } },
  { "scores each pair of classes", "ai.onnx.ml:SVMClassifier", { "f32[5,4]" },
    { classlabels_ints = { 0, 1, 2, 3 }, vectors_per_class = { 1, 1, 1, 1 } }, opset = 1,
    gives = { "i64[5]", "f32[5,6]" } },
  { "takes a vector as one sample", "ai.onnx.ml:LinearRegressor", { "f32[4]" }, { targets = 2 }, opset = 1,
    gives = { "f32[1,2]" } },
})

describe("a classical model", function()
  it("multiplies each sample by its coefficients, and reads them", function()
    assert.costs({ macs = 20, read_bytes = 80 + 8 }, predict("LinearRegressor", { coefficients = { 0.5, 1.5 } }))
  end)

  it("meets each support vector, then weighs the kernel's values", function()
    local attrs = { support_vectors = { 0.5, 1, 2, 3, 4, 5 }, coefficients = { 0.5, 1, 2 }, kernel_type = "RBF" }
    assert.costs({ macs = 10 * 3 * 2 + 10 * 3 }, predict("SVMRegressor", attrs))
  end)

  it("walks each tree to a guessed depth", function()
    local attrs = { nodes_treeids = { 0, 0, 0, 1, 1, 1 }, nodes_featureids = { 0, 0, 0, 1, 0, 0 } }
    assert.costs({ ops = 10 * 2 * (2 + 1), inaccurate = true }, predict("TreeEnsembleRegressor", attrs))
  end)
end)
