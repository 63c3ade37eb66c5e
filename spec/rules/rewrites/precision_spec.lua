local calls = require("spec.rules.ops.aten.calls")
local engine_kit = require("spec.engine.kit")
local kit = require("spec.rules.rewrites.precision_kit")
local spec = require("opcost.spec")
local stablehlo = require("spec.rules.ops.stablehlo.kit")

local graph, layer, node, run, dtypes = kit.graph, kit.layer, kit.node, kit.run, kit.dtypes

local DENSE = { "a = MatMul(x, w)", "y = Relu(a)" }
local FLOAT32, FLOAT16 = 1, 10 -- ONNX's numbers

local NO_FP8 = spec.rules("roofline", {
  device = { gigaops = 1, gb_per_sec = 1000, peaks = { matrix = { tf32 = 6, float16 = 12, int8 = 24 } } },
})

local function refuses(words, ...)
  local arguments = { ... }
  assert.error_matches(function() run(table.unpack(arguments)) end, words, nil, true)
end

describe("a plain cast", function()
  it("halves the weights and the traffic, and keeps the counts", function()
    local report = run("bfloat16", layer(DENSE))
    assert.equal("MatMul:bfloat16 Relu:bfloat16", dtypes(report))
    assert.costs({ macs = 30, params = 15, param_bytes = 15 * 2, inaccurate = false }, report.totals)
    assert.costs({ read_bytes = (6 + 15 + 10) * 2, written_bytes = (10 + 10) * 2 }, report.totals)
  end)

  it("leaves integers as they are, and follows a cast from them", function()
    local nodes = { "rows = Gather(w, x)", node("f = Cast(x)", { to = FLOAT32 }), "y = Mul(rows, f)" }
    local report = run("float16", graph({ "x: i64[5]" }, { "w: f32[9,5]" }, nodes))
    assert.equal("Gather:float16 Cast:float16 Mul:float16", dtypes(report))
    assert.costs({ read_bytes = 5 * 8, written_bytes = 5 * 2 }, report.nodes[2])
  end)

  describe("of a 16-bit model", function()
    local function with_float32_part()
      local up, down = node("b = Cast(a)", { to = FLOAT32 }), node("y = Cast(c)", { to = FLOAT16 })
      return graph({ "x: f16[2,3]" }, { "w: f16[3,5]" }, { "a = MatMul(x, w)", up, "c = Exp(b)", down })
    end

    it("keeps what the model computes in float32", function()
      local report = run("bfloat16", with_float32_part())
      assert.equal("MatMul:bfloat16 Cast:float32 Exp:float32 Cast:bfloat16", dtypes(report))
    end)

    it("to float32 makes the model's own casts free", function()
      local totals = run("float32", with_float32_part()).totals
      assert.costs({ param_bytes = 15 * 4, written_bytes = (10 + 10) * 4 }, totals)
    end)
  end)

  it("to tf32 keeps the bytes, and runs products at that peak", function()
    local report = NO_FP8:rewrite("precision", layer { "y = MatMul(x, w)" }, { mode = "tf32" })
    assert.costs({ compute_ns = 2 * 30 / 6, param_bytes = 15 * 4 }, report.totals)
  end)

  it("says that the device has no matrix units for a dtype", function()
    local report = NO_FP8:rewrite("precision", layer(DENSE), { mode = "bfloat16" })
    assert.matches("no matrix units for bfloat16", report.rewrite_notes[1])
  end)

  it("reaches the body of a loop", function()
    assert.costs({ macs = 10 * 18, written_bytes = 10 * (6 + 6) * 2 }, run("float16", kit.loop()).totals)
  end)

  it("says that a model has that dtype already", function()
    assert.same({ "The rewrite precision changed nothing." }, run("float32", layer(DENSE)).rewrite_notes)
  end)
end)

describe("autocast", function()
  local MODE = "autocast-float16"

  it("casts a product's operands at every step, and keeps the weights in float32", function()
    local report = run(MODE, layer(DENSE))
    assert.equal("Cast:float16 Cast:float16 MatMul:float16 Relu:float16", dtypes(report))
    assert.costs({ params = 15, param_bytes = 15 * 4 }, report.totals)
    assert.costs({ read_bytes = (6 + 15) * 4 + (6 + 15 + 10) * 2 }, report.totals)
  end)

  it("takes a 16-bit model's weights for float32", function()
    local half = graph({ "x: f16[2,3]" }, { "w: f16[3,5]" }, DENSE)
    assert.same(run(MODE, layer(DENSE)).totals, run(MODE, half).totals)
  end)

  it("casts a weight once, and an activation for each reader", function()
    local report = run(MODE, layer { "a = MatMul(x, w)", "b = MatMul(x, w)", "y = Add(a, b)" })
    assert.runs({ "Cast", "Cast", "MatMul", "Cast", "MatMul", "Add" }, report)
  end)

  it("casts up before an op of the float32 list, unless its kernel does so itself", function()
    local function last_ops(mode, op)
      return (dtypes(run(mode, layer { "a = MatMul(x, w)", ("y = %s(a)"):format(op) })):match("MatMul:%w+ (.*)"))
    end
    assert.equal("Cast:float32 Exp:float32", last_ops(MODE, "Exp"))
    assert.equal("ReduceSum:float32", last_ops(MODE, "ReduceSum"))
    assert.equal("Softmax:float32", last_ops(MODE, "Softmax"))
    assert.equal("Cast:float32 Softmax:float32", last_ops("autocast-bfloat16", "Softmax"))
  end)

  it("widens a sum with a float32 tensor, but not with a scalar or a layer's bias", function()
    local function sum_with(other)
      local model = graph({ "x: f32[2,3]", "skip: f32[2,5]" }, { "w: f32[3,5]", "bias: f32[5]", "one: f32[]" },
        { "a = MatMul(x, w)", ("y = Add(a, %s)"):format(other) })
      return (dtypes(run(MODE, model)):match("Add:(%w+)"))
    end
    assert.same({ "float32", "float16", "float16" }, { sum_with("skip"), sum_with("one"), sum_with("bias") })
  end)

  it("casts a loop's weights once, and keeps its state in float32", function()
    local each_trip = 6 * 2 + 6 * 2 + 6 * 2 + 6 * 4 -- a cast, the product, the Relu and a cast back
    assert.costs({ written_bytes = 9 * 2 + 10 * each_trip }, run(MODE, kit.loop()).totals)
  end)

  it("moves a kind of op to the other list", function()
    local model = layer { "a = MatMul(x, w)", "y = Softmax(a)" }
    assert.matches("Softmax:float16$", dtypes(run(MODE, model, { lower = "softmax" })))
    assert.equal("MatMul:float32 Softmax:float32", dtypes(run(MODE, model, { float32 = "product" })))
    refuses("lower=sofmax matches no op", MODE, model, { lower = "sofmax" })
  end)

  it("costs what an exported autocast region does", function()
    local function program(dtype)
      return calls.graph {
        inputs = "x=f32[2,3]", weights = "w=f32[5,3]", outputs = { "y" },
        { "linear", "input: @x", "weight: @w", gives = ("a=%s[2,5]"):format(dtype) },
        { "softmax", "@a", dim = 1, gives = "y=f32[2,5]" },
      }
    end
    local exported, rewritten = kit.rules:graph(program("bf16")).totals, run("autocast-bfloat16", program("f32")).totals
    local written = (6 + 15 + 10) * 2 + (10 + 10) * 4
    assert.costs({ written_bytes = written, read_bytes = exported.read_bytes, ops = exported.ops }, rewritten)
    assert.equal(written, exported.written_bytes)
  end)
end)

describe("8-bit layers", function()
  local QUANTIZE = 1 + 4 -- for each input: a comparison for the scale; a multiplication, a clamp and a rounding

  it("store the weights with a scale for each column, and quantise the input", function()
    for mode, dtype in pairs { int8 = "int8", fp8 = "float8e4m3fn" } do
      local report = run(mode, layer(DENSE))
      assert.equal(("Quantize:%s MatMul:float32 Relu:float32"):format(dtype), dtypes(report))
      assert.costs({ ops = 6 * QUANTIZE, read_bytes = 6 * 4, written_bytes = 6 }, report.nodes[1])
      assert.costs({ ops = 2 * 30 + 10, read_bytes = 6 + 15 + 5 * 4, written_bytes = 10 * 4 }, report.nodes[2])
      assert.costs({ params = 15, param_bytes = 15 + 5 * 4, inaccurate = false }, report.totals)
    end
  end)

  it("include convolutions", function()
    local report = run("int8", graph({ "x: f32[1,2,4,4]" }, { "w: f32[3,2,3,3]" }, { "y = Conv(x, w)" }))
    assert.costs({ macs = 12 * 18, read_bytes = 32 + 54 + 3 * 4 }, report.nodes[2])
  end)

  it("share one quantised input, and find weights behind a transpose", function()
    local nodes = { "a = MatMul(x, w)", "t = Transpose(v)", "b = MatMul(x, t)", "y = Add(a, b)" }
    local report = run("int8", layer(nodes, { "v: f32[5,3]" }))
    assert.runs({ "Quantize", "MatMul", "Transpose", "MatMul", "Add" }, report)
    assert.costs({ param_bytes = 2 * (15 + 5 * 4) }, report.totals)
  end)

  it("leave a product of activations and a tied table alone, and say so", function()
    local nodes = { "e = Gather(w, x)", "t = Transpose(w)", "s = MatMul(e, t)", "y = MatMul(s, s)" }
    local report = run("fp8", graph({ "x: i64[3]" }, { "w: f32[3,5]" }, nodes))
    assert.costs({ param_bytes = 15 * 4 }, report.totals)
    assert.matches("^0 of 2 products and convolutions", report.rewrite_notes[1])
  end)

  it("skip a weight by its name, and refuse a name that is not there", function()
    local model = layer({ "a = MatMul(x, w)", "y = MatMul(a, head)" }, { "head: f32[5,7]" })
    assert.costs({ param_bytes = 15 + 5 * 4 + 35 * 4 }, run("int8", model, { skip = "head" }).totals)
    refuses("skip=haed matches nothing", "int8", model, { skip = "haed" })
  end)

  it("may have the rest of the model in 16 bits", function()
    local report = run("int8", layer(DENSE), { rest = "bfloat16" })
    assert.equal("Quantize:int8 MatMul:bfloat16 Relu:bfloat16", dtypes(report))
    assert.costs({ param_bytes = 15 + 5 * 2 }, report.totals)
  end)

  it("keep float inputs on a device with no matrix units for them, and say so", function()
    local report = NO_FP8:rewrite("precision", layer { "y = MatMul(x, w)" }, { mode = "fp8" })
    assert.runs({ "MatMul" }, report)
    assert.costs({ ops = 2 * 30 + 15, read_bytes = 6 * 4 + 15 + 5 * 4 }, report.totals)
    assert.matches("only the weights are quantised", report.rewrite_notes[1])
    assert.runs({ "Quantize", "MatMul" }, NO_FP8:rewrite("precision", layer { "y = MatMul(x, w)" }, { mode = "int8" }))
  end)

  it("are made from float weights at every step of training, and can still be split", function()
    local nodes = { "a = MatMul(x, up)", "b = Relu(a)", "y = MatMul(b, down)" }
    local model = kit.rules:model(graph({ "x: f32[2,4]" }, { "up: f32[4,8]", "down: f32[8,4]" }, nodes))
    model:rewrite("precision", { mode = "fp8" })
    model:rewrite("training")
    assert.costs({ params = 64, gradient_bytes = 64 * 4 }, engine_kit.totals(model))
    model:rewrite("parallel", { tensor = 2 })
    assert.costs({ params = 32, gradient_bytes = 32 * 4 }, engine_kit.totals(model))
  end)

  it("work in the body of a loop", function()
    local totals = run("int8", kit.loop()).totals
    assert.costs({ macs = 10 * 18, written_bytes = 10 * (6 + 6 * 4 + 6 * 4) }, totals)
  end)

  it("say that they take an input for the weights of a model that stores none", function()
    local report = run("int8", graph({ "x: f32[2,3]", "w: f32[3,5]" }, nil, DENSE))
    assert.matches("inputs are taken for them", report.rewrite_notes[2])
  end)
end)

describe("4-bit weights", function()
  local function wide() return graph({ "x: f16[1,256]" }, { "w: f16[256,4]" }, { "y = MatMul(x, w)" }) end

  it("have a scale for each 128, and are dequantised by the product", function()
    local report = run("int4", wide())
    assert.runs({ "MatMul" }, report)
    assert.costs({ params = 1024, param_bytes = 1024 / 2 + 8 * 2 }, report.totals)
    assert.costs({ ops = 2 * 1024 + 1024, read_bytes = 256 * 2 + 1024 / 2 + 8 * 2 }, report.nodes[1])
  end)

  it("take another size of group", function()
    assert.costs({ param_bytes = 1024 / 2 + 32 * 2 }, run("int4", wide(), { group = 32 }).totals)
    refuses("'group' must be a whole number", "int4", wide(), { group = 0 })
    refuses("'group' has no meaning for fp8", "fp8", wide(), { group = 32 })
  end)
end)

describe("a precision", function()
  local function in_dialect(dialect)
    if dialect == "aten" then
      return calls.graph {
        inputs = "x=f32[2,3]", weights = "w=f32[3,5]", outputs = { "y" },
        { "mm", "@x", "mat2: @w", gives = "a=f32[2,5]" }, { "relu", "@a", gives = "y=f32[2,5]" },
      }
    end
    local model = layer(DENSE)
    model.dialect = dialect
    return model
  end

  for _, mode in ipairs { "float16", "autocast-bfloat16", "fp8", "int8", "int4" } do
    it("of " .. mode .. " costs the same in every dialect", function()
      local onnx = run(mode, in_dialect("onnx")).totals
      local expected = { ops = onnx.ops, read_bytes = onnx.read_bytes, written_bytes = onnx.written_bytes }
      assert.costs(expected, run(mode, in_dialect("tensorflow")).totals)
      assert.costs(expected, run(mode, in_dialect("aten")).totals)
    end)
  end

  it("serves a StableHLO program, through a call", function()
    local text = stablehlo.main("%y = func.call @layer(%x, %x) : (!m, !m) -> !m", [[
      func.func private @layer(%a: !m, %b: !m) -> !m {
        %c = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (!m, !m) -> !m
        return %c : !m
      }]])
    local folder = engine_kit.folder { ["layer.mlir"] = text }
    finally(engine_kit.tidy)
    local model = kit.rules.engine:open(folder .. "/layer.mlir")
    model:rewrite("precision", { mode = "bfloat16" })
    assert.costs({ macs = 4 * 4 * 4, written_bytes = 16 * 2 }, engine_kit.totals(model))
  end)

  it("is refused if it is misspelt", function() refuses("did you mean 'bfloat16'", "bflaot16", layer(DENSE)) end)
end)
