-- The gpu rules on graphs that record their strides, as torch.export's do.
local calls = require("spec.rules.ops.aten.calls")
local kit = require("spec.rules.gpu.kit")
local spec = require("opcost.spec")

local function nodes_of(description, rules) return (rules or kit.counting):graph(calls.graph(description)).nodes end

---How many kernels each call starts.
local function kernels(description)
  local counts = {}
  for i, node in ipairs(nodes_of(description)) do counts[i] = kit.kernels(node) end
  return counts
end

local ATTEND = { "scaled_dot_product_attention", "query: @x", "key: @x", "value: @x", gives = "a=f16[2,4,16,8]" }
local TOKENS_FIRST = { "transpose", "@a", dim0 = 1, dim1 = 2, gives = "t=f16[2,16,4,8]/512,8,128,1" }

describe("recorded strides on a GPU", function()
  it("make a softmax copy an input that is a view", function()
    local softmax = { "softmax", "@x", dim = 1, gives = "f32[4,8]" }
    assert.same({ 1 }, kernels { inputs = "x=f32[4,8]", softmax })
    assert.same({ 2 }, kernels { inputs = "x=f32[4,8]/1,4", softmax })
  end)

  it("are those of a view that no geometry describes", function()
    local windows = { "unfold", "@x", dimension = 0, size = 3, step = 1, gives = "w=f32[6,3]/1,1" }
    assert.same({ 0, 2 }, kernels { inputs = "x=f32[8]", windows, { "softmax", "@w", dim = 1, gives = "f32[6,3]" } })
  end)

  it("spare a convolution its layout conversions if they put the channels last", function()
    local function convolve(x, w, y)
      local call = { "conv2d", "input: @x", "weight: @w", gives = "f16[8,64,30,30]" .. y }
      return kernels({ inputs = "x=f16[8,64,32,32]" .. x, weights = "w=f16[64,64,3,3]" .. w, call })[1]
    end
    assert.equal(4, convolve("", "", "")) -- the image, the weights and the result are converted
    assert.equal(1, convolve("/65536,1,2048,64", "/576,1,192,64", "/57600,1,1920,64"))
  end)

  it("make a linear layer on a view add its bias afterwards", function()
    local linear = { "linear", "input: @x", "weight: @w", "bias: @b", gives = "f16[2,32,16]" }
    local weights = "w=f16[16,8]; b=f16[16]"
    assert.same({ 1 }, kernels { inputs = "x=f16[2,32,8]", weights = weights, linear })
    assert.same({ 2 }, kernels { inputs = "x=f16[2,32,8]/256,1,32", weights = weights, linear })
  end)

  it("say whether attention's mask is strided, which makes it unfused", function()
    local masked = table.move(ATTEND, 1, #ATTEND, 1, { gives = ATTEND.gives })
    table.insert(masked, "attn_mask: @m")
    assert.same({ 1 }, kernels { inputs = "x=f16[2,4,16,8] m=f16[4,16,16]", masked })
    assert.is_true(kernels({ inputs = "x=f16[2,4,16,8] m=f16[4,16,16]/1,64,4", masked })[1] > 10)
  end)

  it("make attention unfused if an operand's last dim is strided", function()
    assert.is_true(kernels({ inputs = "x=f16[2,4,16,8]/512,128,1,16", ATTEND })[1] > 10)
  end)

  describe("give way to the layout that attention really writes, so that", function()
    it("the `contiguous` of a trace is free", function()
      local contiguous = { "contiguous", "@t", gives = "f16[2,16,4,8]" }
      assert.same({ 1, 0, 0 }, kernels { inputs = "x=f16[2,4,16,8]", ATTEND, TOKENS_FIRST, contiguous })
    end)

    it("a reshape that copied in the trace is a view", function()
      local join = { "reshape", "@t", gives = "f16[2,16,32]" }
      assert.same({ 1, 0, 0 }, kernels { inputs = "x=f16[2,4,16,8]", ATTEND, TOKENS_FIRST, join })
    end)

    it("a reshape that was a view in the trace copies, also after an op in place", function()
      local scale = { "mul_", "@a", other = 2, gives = "b=f16[2,4,16,8]" }
      local join = { "reshape", "@b", gives = "f16[2,64,8]" }
      assert.same({ 1, 1, 1 }, kernels { inputs = "x=f16[2,4,16,8]", ATTEND, scale, join })
    end)
  end)
end)

describe("on a GPU", function()
  it("attention is unfused unless its operands have four dims", function()
    local attend = table.move(ATTEND, 1, #ATTEND, 1, { gives = "f16[8,16,8]" })
    assert.is_true(kernels({ inputs = "x=f16[8,16,8]", attend })[1] > 10)
  end)

  it("a fill or a copy in place starts a kernel, of a buffer too", function()
    local fill = { "zero_", "@cache", gives = "zeros=f32[4,8]" }
    local copy = { "copy_", "@cache", "src: @x", gives = "f32[4,8]" }
    assert.same({ 1, 1 }, kernels { inputs = "x=f32[4,8]", weights = "cache=f32[4,8]", fill, copy })
  end)

  it("an assignment to a slice is faster than a scatter of the same rows", function()
    local function time(call)
      call.gives = "f32[256,64]"
      return nodes_of({ inputs = "x=f32[256,64]; rows=f32[128,64]; at=i64[128]", call }, kit.gpu)[1].time_ns
    end
    local scattered = time { "index_copy", "@x", "index: @at", "source: @rows" }
    assert.is_true(time { "slice_scatter", "@x", "src: @rows" } < scattered)
  end)

  it("each layer of a recurrent network starts its own kernels", function()
    local function layers(count)
      local call = { "rnn_tanh", "input: @x", "params: " .. ("@w; "):rep(2 * count), num_layers = count,
        gives = "f32[5,2,4]" }
      return kernels({ inputs = "x=f32[5,2,4]", weights = "w=f32[4,4]", call })[1]
    end
    assert.equal(1 + 5 * 2, layers(1)) -- one product, and then a product and a loop for each step
    assert.equal(2 * (1 + 5 * 2), layers(2))
  end)
end)

describe("on an H100, ATen and ONNX cost the same for", function()
  local h100 = spec.rules("gpu", { device = "h100", overlap = "auto" })
  local X, IMAGE = "f16[8,512,768]", "f16[8,64,56,56]"

  local function same_as(onnx_op, inputs, attrs, call)
    it(call[1], function()
      local expected = h100:op(onnx_op, inputs, attrs)
      local graph = calls.rows({ call })[1].graph
      graph.dialect = "aten"
      local actual = h100:graph(graph).nodes[1]
      assert.costs({ ops = expected.ops, read_bytes = expected.read_bytes, time_ns = expected.time_ns }, actual)
    end)
  end

  same_as("Gelu", { X }, {}, { "gelu", X, gives = X })
  same_as("Softmax", { X }, {}, { "softmax", X, dim = -1, gives = X })
  same_as("LayerNormalization", { X, "f16[768]" }, {},
    { "layer_norm", "input: " .. X, "weight: f16[768]", normalized_shape = { 768 }, gives = X })
  same_as("Gemm", { "f16[512,768]", "f16[3072,768]", "f16[3072]" }, { transB = 1 },
    { "linear", "input: f16[512,768]", "weight: f16[3072,768]", "bias: f16[3072]", gives = "f16[512,3072]" })
  same_as("Conv", { IMAGE, "f16[64,64,3,3]" }, {},
    { "conv2d", "input: " .. IMAGE, "weight: f16[64,64,3,3]", gives = "f16[8,64,54,54]" })
  same_as("MaxPool", { IMAGE }, { kernel_shape = { 2, 2 }, strides = { 2, 2 } },
    { "max_pool2d", IMAGE, kernel_size = { 2 }, gives = "f16[8,64,28,28]" })
  same_as("GlobalAveragePool", { IMAGE }, {}, { "adaptive_avg_pool2d", IMAGE, gives = "f16[8,64,1,1]" })
  same_as("Gather", { "f16[30000,768]", "i64[8,512]" }, {},
    { "embedding", "weight: f16[30000,768]", "indices: i64[8,512]", gives = X })
  same_as("Concat", { X, X }, { axis = 2 }, { "cat", "tensors: " .. X .. ";" .. X, dim = 2, gives = "f16[8,512,1536]" })
end)
