local kit = require("spec.rules.tensorflow_kit")
local gives = kit.gives

describe("TensorFlow's sparse tensors", function()
  it("multiply by their dense shape", function()
    gives({ "f32[4,3]" }, "SparseTensorDenseMatMul", { "i64[7,2]", "f32[7]", "i64[2]={4,5}", "f32[5,3]" })
  end)

  it("work out the -1 of a reshape", function()
    gives({ "i64[7,1]", "i64[1]={20}" }, "SparseReshape", { "i64[7,2]", "i64[2]={4,5}", "i64[1]={-1}" })
  end)

  it("count each row into its own bins", function()
    gives({ "f32[3,9]" }, "RaggedBincount", { "i64[4]", "i64[?]", "i64[]={9}", "f32[0]" })
    gives({ "f32[4,9]" }, "SparseBincount", { "i64[7,2]", "i64[7]", "i64[2]={4,5}", "i64[]={9}", "f32[0]" })
  end)
end)
