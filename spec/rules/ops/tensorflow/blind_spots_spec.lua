-- Each is a case that TensorFlow's own estimator gets wrong or does not see.
local kit = require("spec.rules.tensorflow_kit")
local body, const, cost, node, window = kit.body, kit.const, kit.cost, kit.node, kit.window

local IMAGE = "f32[8,56,56,64]"

describe("roofline, where TensorFlow's estimator is blind,", function()
  it("counts a convolution with one channel per group", function()
    assert.costs({ ops = 28901376 }, cost("Conv2D", { IMAGE, "f32[3,3,1,64]" }, window("SAME", 1)))
  end)

  it("counts the smaller result of a dilated convolution", function()
    local attrs = window("VALID", 1, { dilations = { 1, 8, 8, 1 } })
    assert.costs({ ops = 943718400 }, cost("Conv2D", { IMAGE, "f32[3,3,64,64]" }, attrs))
  end)

  it("marks an unknown height, and counts it as one row", function()
    local conv = cost("Conv2D", { "f32[8,?,56,64]", "f32[3,3,64,64]" }, window("VALID", 1))
    assert.costs({ macs = 8 * 54 * 64 * 9 * 64, inaccurate = true }, conv)
  end)

  it("counts Conv3D", function()
    local attrs = { padding = "SAME", strides = { 1, 1, 1, 1, 1 } }
    assert.costs({ macs = 64 * 5 * 27 * 2 }, cost("Conv3D", { "f32[1,4,4,4,2]", "f32[3,3,3,2,5]" }, attrs))
  end)

  it("counts FusedBatchNormV3, with no mark for its scratch space", function()
    local vector = "f32[64]"
    local norm = cost("FusedBatchNormV3", { IMAGE, vector, vector, vector, vector }, { is_training = false }, 6)
    assert.costs({ ops = 2 * 8 * 56 * 56 * 64, inaccurate = false }, norm)
  end)

  it("counts BatchMatMulV3", function()
    assert.costs({ ops = 2147483648 }, cost("BatchMatMulV3", { "f32[8,512,512]", "f32[8,512,512]" }))
  end)

  it("counts a fused convolution with its bias and activation", function()
    local attrs = window("SAME", 1, { fused_ops = { "BiasAdd", "Relu" } })
    local conv = cost("_FusedConv2D", { "f32[1,2,2,3]", "f32[1,1,3,5]", "f32[5]" }, attrs)
    assert.costs({ macs = 60, ops = 2 * 60 + 2 * 20 }, conv)
  end)

  it("counts a quantised convolution", function()
    local range = "f32[]"
    local inputs = { "quint8[1,2,2,3]", "quint8[1,1,3,5]", range, range, range, range }
    assert.costs({ macs = 60 }, cost("QuantizedConv2D", inputs, window("SAME", 1), 3))
  end)

  it("counts an einsum with an ellipsis", function()
    local attrs = { equation = "...ij,...jk->...ik" }
    assert.costs({ ops = 2147483648 }, cost("Einsum", { "f32[8,512,512]", "f32[8,512,512]" }, attrs))
  end)

  it("has rules for the common ops that it lacks", function()
    for _, op in ipairs { "Mean", "Pow", "Pad", "BiasAddGrad", "RandomUniform", "ResourceGather" } do
      assert.is_string(kit.rules.engine:rule_for { op = op, dialect = "tensorflow" }.cost, op)
    end
  end)

  it("enters a call", function()
    local dense = body({ "x: f32[*]" }, { const("w", "f32[3,5]"), "y = MatMul(x, w)" }, { "y" })
    local report = kit.graph({ "x: f32[2,3]" }, { node("y = StatefulPartitionedCall(x)", { f = dense }) }, { "y" })
    assert.costs({ macs = 30, inaccurate = false }, report.totals)
  end)

  it("multiplies a loop's body by its trips", function()
    local carried = { "i: i32[]", "x: f32[*]" }
    local loop = {
      cond = body(carried, { const("n", "i32[]={50}"), "go = Less(i, n)" }, { "go" }),
      body = body(carried, {
        const("one", "i32[]={1}"), const("w", "f32[3,3]"), "j = AddV2(i, one)", "y = MatMul(x, w)",
      }, { "j", "y" }),
    }
    local nodes = { const("zero", "i32[]={0}"), node("i, y = While(zero, x)", loop) }
    local report = kit.graph({ "x: f32[2,3]" }, nodes, { "y" })
    assert.costs({ macs = 50 * 18, inaccurate = false }, report.totals)
  end)

  it("lets an unknown batch be bound", function()
    local samples = kit.rules:vary("MatMul", { "f32[batch,3]", "f32[3,5]" }, {}, { sizes = { 8 } })
    assert.costs({ macs = 120, inaccurate = false }, samples[1].node)
  end)

  it("charges a sparse segment op for the rows that it touches", function()
    local bags = cost("SparseSegmentSumWithNumSegments", { "f32[100000,8]", "i32[20]", "i32[20]", "i32[]={4}" })
    assert.costs({ ops = 160, read_bytes = 20 * 8 * 4 + 80 + 80 + 4, written_bytes = 128 }, bags)
  end)

  it("counts the state that an optimiser reads and writes behind handles", function()
    local slot, number = "resource[]<f32[10]>", "f32[]"
    local inputs = { slot, slot, slot, number, number, number, number, number, number, "f32[10]" }
    assert.costs({ read_bytes = 4 * 40, written_bytes = 3 * 40 }, cost("ResourceApplyAdam", inputs, {}, 0))
  end)

  it("counts a frozen weight once, not again as the Identity after it", function()
    local nodes = { const("w", "f32[100,100]"), "read = Identity(w)", "y = MatMul(x, read)" }
    local totals = kit.graph({ "x: f32[1,100]" }, nodes, { "y" }).totals
    assert.costs({ params = 10000, param_bytes = 40000, peak_bytes = 40000 + 400 + 400 }, totals)
  end)

  it("counts a variable once, however often it is read", function()
    local report = kit.graph({}, {
      node("v = VarHandleOp()", { dtype = "float32", shape = kit.tensor("f32[10,10]") }),
      "a = ReadVariableOp(v)", "b = ReadVariableOp(v)", "y = MatMul(a, b)",
    }, { "y" })
    assert.costs({ params = 100, param_bytes = 400, peak_bytes = 400 + 400 }, report.totals)
  end)

  it("gives strings a size", function()
    assert.costs({ read_bytes = 80 }, cost("StringToHashBucketFast", { "string[10]" }))
  end)

  it("treats ExpandDims, Squeeze and Bitcast as views", function()
    assert.costs({ time_ns = 0 }, cost("ExpandDims", { IMAGE, "i32[]={0}" }))
    assert.costs({ time_ns = 0 }, cost("Squeeze", { "f32[1,56,56,64]" }))
    assert.costs({ time_ns = 0 }, cost("Bitcast", { IMAGE }, { type = "int32" }))
  end)

  it("weighs Erf and Sigmoid alike", function()
    assert.costs({ ops = 120 }, cost("Erf", { "f32[10]" }))
    assert.costs({ ops = 130 }, cost("Sigmoid", { "f32[10]" }))
  end)

  it("runs a product on the matrix units of its dtype", function()
    local h100 = require("opcost.spec").rules("roofline", { dialect = "tensorflow", device = "h100" })
    local function time(matrix) return h100:op("MatMul", { matrix, matrix }).compute_ns end
    assert.is_true(time("f16[4096,4096]") * 10 < time("f32[4096,4096]"))
  end)
end)
