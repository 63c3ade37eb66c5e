local kit = require("spec.rules.gpu.kit")
local kernels, time = kit.kernels_of, kit.time

local function matmul(dtype, m, n, k)
  return "MatMul", { ("%s[%d,%d]"):format(dtype, m, k), ("%s[%d,%d]"):format(dtype, k, n) }
end

describe("a product on a GPU", function()
  it("repeats an operand in memory if it is broadcast along only some of the batch", function()
    local operand = 2 * 16 * 16
    assert.costs({ written_bytes = 12 * operand }, kit.gpu:op("MatMul", { "f16[2,3,16,16]", "f16[2,1,16,16]" }))
    assert.costs({ written_bytes = 6 * operand }, kit.gpu:op("MatMul", { "f16[2,3,16,16]", "f16[1,1,16,16]" }))
  end)

  it("comes within a third of the matrix units' peak when it is large", function()
    local at_peak = 2 * 4096 ^ 3 / 40000
    assert.near(1.17 * at_peak, time(matmul("f16", 4096, 4096, 4096)), 0.17 * at_peak)
  end)

  it("stays on the vector units in float32", function()
    assert.is_true(time(matmul("f32", 1024, 1024, 1024)) > 2 * 1024 ^ 3 / 2560)
  end)

  it("uses TF32 where a record says so", function()
    local op, inputs = matmul("f32", 1024, 1024, 1024)
    assert.is_true(time(op, inputs, {}, { outputs = { "f32[1024,1024]" }, tf32 = true }) < 2 * 1024 ^ 3 / 2560 / 3)
  end)

  it("is much slower on rows that are not aligned", function()
    assert.is_true(time(matmul("f16", 1024, 1024, 1023)) > 2 * time(matmul("f16", 1024, 1024, 1024)))
  end)

  it("takes as long for a few rows as for one", function()
    assert.near(1, time(matmul("f16", 8, 4096, 4096)) / time(matmul("f16", 1, 4096, 4096)), 0.1)
  end)

  it("splits a long k among idle multiprocessors, unless a float32 bias forbids it", function()
    local wide = kit.rules(nil, { card = { multiprocessors = 200, gigaops = 51200, peaks = {} } })
    local plain, biased = { "f32[256,8192]", "f32[8192,256]" }, { "f32[256,8192]", "f32[8192,256]", "f32[256]" }
    assert.is_true(wide:op("Gemm", biased).time_ns > 2 * wide:op("Gemm", plain).time_ns)
  end)

  it("falls back to the vector units on a card without matrix units", function()
    local old = kit.rules(nil, { card = { peaks = {} } })
    assert.is_true(old:op(matmul("bf16", 1024, 1024, 1024)).time_ns > 2 * 1024 ^ 3 / 2560)
  end)

  it("starts two kernels for each step of a recurrent layer, after one for its inputs", function()
    assert.equal(1 + 2 * 3, kernels("LSTM", { "f32[3,2,8]", "f32[1,32,8]", "f32[1,32,8]" }, { hidden_size = 8 }))
  end)
end)

describe("a convolution on a GPU", function()
  local X, W = "f16[1,64,8,8]", "f16[64,64,3,3]"

  it("converts its input, its filters and its result when they are planar", function()
    assert.equal(4, kernels("Conv", { X, W }))
  end)

  it("starts a kernel to pad channels that do not fill a wide load, and one to pad such filters", function()
    assert.equal(5, kernels("Conv", { "f16[1,60,8,8]", "f16[64,60,3,3]" }))
    assert.equal(5, kernels("Conv", { X, "f16[60,64,3,3]" }))
  end)

  it("holds its conversions in scratch memory", function()
    local report = kit.graph(kit.gpu, { "x: " .. X }, { "w: " .. W }, { "y = Conv(x, w)" })
    assert.costs({ peak_activation_bytes = 2 * (64 * 8 * 8 + 64 * 64 * 9 + 2 * 64 * 6 * 6) }, report.totals)
  end)

  it("counts the traffic of its conversions and its bias, and is not called latency-bound for them", function()
    local h100 = require("opcost.spec").rules("gpu", { device = "h100", overlap = "auto" })
    local node = h100:op("Conv", { "f16[64,64,112,112]", "f16[128,64,3,3]", "f16[128]" }, { pads = { 1, 1, 1, 1 } })
    local input, filters, result = 2 * 64 * 64 * 112 * 112, 2 * 128 * 64 * 9, 2 * 64 * 128 * 112 * 112
    assert.costs({ read_bytes = 2 * input + 2 * filters + 2 * 128 + 2 * result }, node)
    assert.are_not.equal("latency", node.bound)
  end)

  it("converts nothing in a channels-last record", function()
    assert.equal(1, kernels("Conv", { X, W }, {}, { outputs = { "f16[1,64,6,6]" }, layout = "NHWC" }))
  end)

  it("converts nothing for TensorFlow's images", function()
    local attrs = { padding = "VALID", strides = { 1, 1, 1, 1 } }
    assert.equal(1, kernels("Conv2D", { "f16[1,8,8,64]", "f16[3,3,64,64]" }, attrs, { dialect = "tensorflow" }))
  end)

  it("keeps channels last once a transpose has put them there", function()
    local nodes = { kit.node("t = Transpose(x)", { perm = { 0, 3, 1, 2 } }), "c = Conv(t, w)", "y = Conv(c, w)" }
    assert.same({ 0, 1, 1 }, kit.kernels_by_node({ "x: f16[1,8,8,64]" }, { "w: " .. W }, nodes))
  end)

  it("adds its bias in another kernel", function()
    assert.equal(5, kernels("Conv", { X, W, "f16[64]" }))
  end)

  it("merges groups of 8 channels into tiles 64 wide on Hopper, and half as wide elsewhere", function()
    local fast_memory = { implicit_feed_bytes = 800, implicit_store_bytes = 170 }
    local function compute_ns(capability)
      local rules = kit.rules(fast_memory, { card = { compute_capability = capability } })
      local report = rules:model_of("Conv", { "f16[8,256,56,56]", "f16[256,8,4,4]" }, { group = 32 }):estimate()
      for _, kernel in ipairs(report:explain(report:count()).kernels) do
        if kernel.main then return kernel.compute_ns end
      end
    end
    assert.near(2, compute_ns(9) / compute_ns(8.9), 0.4)
  end)

  it("is a plain product when it is 1x1", function()
    assert.equal(1, kernels("Conv", { X, "f16[64,64,1,1]" }))
  end)

  it("reads an image's three channels where they lie", function()
    assert.equal(1, kernels("Conv", { "f16[1,3,8,8]", "f16[16,3,3,3]" }))
  end)

  it("pads them for the matrix units under large filters that overlap", function()
    local report = kit.graph(kit.gpu, { "x: f16[8,3,70,70]" }, { "w: f16[64,3,7,7]" }, { "y = Conv(x, w)" })
    assert.is_true(report.totals.peak_activation_bytes > 2 * report.nodes.y.output_bytes)
  end)

  it("is one kernel, bias included, when it is depthwise in float32", function()
    assert.equal(1, kernels("Conv", { "f32[1,64,8,8]", "f32[64,1,3,3]", "f32[64]" }, { group = 64 }))
  end)

  it("uses TF32 in float32, unless a record says not to", function()
    local function conv(tf32)
      local record = { outputs = { "f32[8,256,32,32]" }, tf32 = tf32 }
      return time("Conv", { "f32[8,256,34,34]", "f32[256,256,3,3]" }, {}, record)
    end
    assert.equal(conv(true), conv(nil))
    assert.is_true(conv(false) > 3 * conv(true))
  end)

  it("times a transposed one like the plain one with the same work", function()
    local x, pads = "f16[1,64,8,8]", { pads = { 1, 1, 1, 1 } }
    assert.equal(time("Conv", { x, W }, pads), time("ConvTranspose", { x, W }, pads))
  end)
end)

describe("attention on a GPU", function()
  local function attention(dtype, kv_heads, length)
    local kv = ("%s[1,%d,%d,64]"):format(dtype, kv_heads, length)
    return { ("%s[1,10,%d,64]"):format(dtype, length), kv, kv }
  end

  it("is one kernel in 16 bits, with grouped heads too", function()
    assert.equal(1, kernels("Attention", attention("f16", 2, 16)))
  end)

  it("runs unfused in float32 with grouped heads", function()
    assert.equal(1, kernels("Attention", attention("f32", 10, 16)))
    assert.equal(11, kernels("Attention", attention("f32", 2, 16)))
  end)

  it("skips about half of a long causal one", function()
    local inputs = attention("f16", 10, 8192)
    assert.near(0.5, time("Attention", inputs, { is_causal = 1 }) / time("Attention", inputs), 0.05)
  end)

  it("turns a boolean mask into numbers first", function()
    local inputs = attention("f16", 10, 16)
    inputs[4] = "bool[16,16]"
    assert.equal(4, kernels("Attention", inputs))
  end)

  it("decodes one token in far less time than a tile of them", function()
    local kv = "f16[1,1,8192,64]"
    local one = time("Attention", { "f16[1,1,1,64]", kv, kv })
    assert.is_true(time("Attention", { "f16[1,1,128,64]", kv, kv }) > 3 * one)
  end)

  it("lays its heads out for the next layer", function()
    local by_token = kit.node("t = Transpose(a)", { perm = { 0, 2, 1, 3 } })
    local nodes = { "a = Attention(q, q, q)", by_token, "y = Reshape(t, to)" }
    assert.same({ 1, 0, 0 }, kit.kernels_by_node({ "q: f16[1,2,16,64]" }, { "to: i64[2]={16,128}" }, nodes))
  end)
end)
