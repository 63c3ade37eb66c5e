local kit = require("spec.rules.gpu.kit")
local kernels, time = kit.kernels_of, kit.time

describe("an elementwise op on a GPU", function()
  it("moves large contiguous operands at its share of the bandwidth", function()
    local node = kit.rules { bandwidth_share = 0.5 }:op("Relu", { "f32[1000,10000]" })
    assert.costs({ memory_ns = 2 * 4e7 // 500 }, node)
  end)

  it("is slower with a broadcast operand than with a full one", function()
    assert.is_true(time("Add", { "f16[512,512]", "f16[512]" }) > time("Add", { "f16[512,512]", "f16[512,512]" }))
  end)

  describe("where memory is no limit", function()
    local rules = kit.rules({ l2_read_bytes = 150, l2_write_bytes = 110 }, { card = { gb_per_sec = 1e6 } })
    local function against_mul(inputs) return rules:op("Pow", inputs).time_ns / rules:op("Mul", inputs).time_ns end

    it("squares as fast as it multiplies", function()
      assert.near(1, against_mul { "f16[512,512]", "f16[]={2}" }, 0.05)
    end)

    it("raises to a power that varies more slowly", function()
      assert.is_true(against_mul { "f16[512,512]", "f16[512,512]" } > 1.15)
    end)
  end)

  it("narrows float32 faster than it widens to it", function()
    assert.is_true(time("Cast", { "f32[512,512]" }, { to = 10 }) < time("Cast", { "f16[512,512]" }, { to = 1 }))
  end)
end)

describe("a gather on a GPU", function()
  it("takes short rows as fast as blocks can start", function()
    local rules = kit.rules { block_cycles = 1000 }
    local node = rules:op("Gather", { "f32[100,4]", "i64[10000]" })
    assert.near(10000 / 10 * 1000, node.compute_ns, 1000)
  end)

  it("fetches a small table once", function()
    assert.costs({ read_bytes = 100 * 4 * 4 }, kit.gpu:op("Gather", { "f32[100,4]", "i64[10000]" }))
  end)
end)

describe("a reduction on a GPU", function()
  local function sum(x, axis) return "ReduceSum", { x, ("i64[1]={%d}"):format(axis) } end

  it("is one kernel where there are rows enough", function()
    assert.equal(1, kernels(sum("f32[64,64]", 1)))
  end)

  it("clears a counter first where blocks share one long row", function()
    assert.equal(2, kernels(sum("f32[1,200000]", 1)))
  end)
end)

describe("a normalisation on a GPU", function()
  local function batch(dtype)
    local channel = dtype .. "[8]"
    return "BatchNormalization", { dtype .. "[2,8,4,4]", channel, channel, channel, channel }
  end

  local function layer(rows, length)
    return "LayerNormalization", { ("f16[%d,%d]"):format(rows, length), ("f16[%d]"):format(length) }
  end

  it("prepares 16-bit batch statistics in two more kernels", function()
    assert.same({ 1, 3 }, { kernels(batch("f32")), kernels(batch("f16")) })
  end)

  it("leaves 16-bit images with float32 statistics to cuDNN's one kernel", function()
    assert.equal(1, kernels("BatchNormalization", { "f16[2,8,4,4]", "f32[8]", "f32[8]", "f32[8]", "f32[8]" }))
  end)

  it("takes two kernels for rows that are not a multiple of four", function()
    assert.same({ 1, 2 }, { kernels(layer(4, 64)), kernels(layer(4, 63)) })
  end)

  it("is slower on one long row than on as many elements in ten", function()
    assert.is_true(time(layer(1, 40960)) > 3 * time(layer(10, 4096)))
  end)
end)

describe("a softmax on a GPU", function()
  it("is slower along an outer axis", function()
    assert.is_true(time("Softmax", { "f32[512,512]" }, { axis = 0 }) > 2 * time("Softmax", { "f32[512,512]" }))
  end)

  it("reads rows that overflow L2 three times", function()
    assert.costs({ read_bytes = 3 * 4e7 }, kit.gpu:op("Softmax", { "f32[10,1000000]" }))
  end)
end)

describe("a window on a GPU", function()
  it("writes an index with each maximum", function()
    local node = kit.gpu:op("MaxPool", { "f32[1,1,4,4]" }, { kernel_shape = { 2, 2 }, strides = { 2, 2 } })
    assert.costs({ written_bytes = 4 * (4 + 8) }, node)
  end)

  it("interpolates many small planes slower than one large one", function()
    local function double(x) return time("Resize", { x, "", "f32[4]={1,1,2,2}" }, { mode = "linear" }) end
    assert.is_true(double("f32[1,256,8,8]") > 5 * double("f32[1,1,128,128]"))
  end)
end)

describe("a copy on a GPU", function()
  it("fills before it pads with a constant", function()
    local inputs = { "f32[4,4]", "i64[4]={1,1,1,1}" }
    assert.same({ 2, 1 }, { kernels("Pad", inputs), kernels("Pad", inputs, { mode = "reflect" }) })
  end)

  it("joins aligned rows faster than ragged ones", function()
    local function join(x) return time("Concat", { x, x }, { axis = 1 }) end
    assert.is_true(join("f16[1024,256]") < join("f16[1024,255]"))
  end)
end)

describe("what the main kernel reads of one operand", function()
  it("leaves an embedding's tables at the rows that its tokens pick", function()
    local inputs = { "i32[1,8]", "", "f32[30000,64]", "f32[512,64]", "", "f32[64]", "f32[64]" }
    local ids, rows, scale = 8 * 4, 8 * 64 * 4, 64 * 4
    local node = kit.gpu:op("com.microsoft:EmbedLayerNormalization", inputs)
    assert.costs({ read_bytes = ids + 2 * rows + 2 * scale }, node)
  end)

  it("counts both operands of a product where both are repeated", function()
    local matrix = 8 * 8 * 4
    local copies, product = (2 + 3) * matrix, 2 * (2 * 3) * matrix
    assert.costs({ read_bytes = copies + product }, kit.gpu:op("MatMul", { "f32[2,1,8,8]", "f32[1,3,8,8]" }))
  end)
end)
