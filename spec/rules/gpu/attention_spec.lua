local kit = require("spec.rules.gpu.kit")

local function on(capability, params)
  return kit.rules(params, { card = { compute_capability = capability } })
end

---The name of the op's main kernel.
local function kernel_of(rules, inputs)
  local report = rules:model_of("Attention", inputs):estimate()
  for _, kernel in ipairs(report:explain(report:count()).kernels) do
    if kernel.main then return kernel.name end
  end
end

describe("the back end of attention", function()
  local function operands(about)
    local function tensor(heads) return ("%s[1,%d,16,%d]"):format(about.dtype or "f16", heads, about.head or 64) end
    local kv = tensor(about.grouped and 2 or 8)
    return { tensor(8), kv, kv, about.mask and (about.dtype or "f16") .. "[16,16]" or nil }
  end

  local CUDNN, FLASH, EFFICIENT = "flash attention", "FlashAttention 2", "memory-efficient attention"
  local UNFUSED = "value product"
  local CASES = {
    { 9.0, "a mask and grouped heads", { mask = true, grouped = true }, CUDNN },
    { 10.0, "16 bits", {}, CUDNN },
    { 12.0, "16 bits", {}, FLASH },
    { 8.0, "grouped heads", { grouped = true }, FLASH },
    { 8.9, "a mask", { mask = true }, EFFICIENT },
    { 8.0, "a mask and grouped heads", { mask = true, grouped = true }, UNFUSED },
    { 8.9, "a mask and grouped heads", { mask = true, grouped = true }, UNFUSED },
    { 9.0, "an odd head", { head = 20 }, FLASH },
    { 9.0, "an odd head and a mask", { head = 20, mask = true }, UNFUSED },
    { 9.0, "an odd head in float32", { head = 18, dtype = "f32" }, UNFUSED },
    { 9.0, "a head of 512", { head = 512 }, EFFICIENT },
    { 7.5, "float16", {}, EFFICIENT },
    { 7.5, "bfloat16", { dtype = "bf16" }, UNFUSED },
    { 7.0, "grouped heads", { grouped = true }, UNFUSED },
  }
  for _, case in ipairs(CASES) do
    local capability, what, about, expected = table.unpack(case)
    it(("on compute capability %.1f with %s ends in '%s'"):format(capability, what, expected), function()
      assert.equal(expected, kernel_of(on(capability), operands(about)))
    end)
  end

  it("pads three operands of an odd head, with a fill and a copy each", function()
    assert.equal(7, kit.kernels_of("Attention", operands { head = 20 }))
  end)

  it("has an operand with a strided last dim copied, or with strided_masks is unfused", function()
    local inputs = { "x: f16[1,2,64,16]", "k: f16[1,2,16,64]" }
    local nodes = { kit.node("q = Transpose(x)", { perm = { 0, 1, 3, 2 } }), "y = Attention(q, k, k)" }
    assert.same({ 0, 2 }, kit.kernels_by_node(inputs, {}, nodes))
    local rules = kit.rules { launch_ns = 100000, strided_masks = 1 }
    assert.is_true(kit.kernels(kit.graph(rules, inputs, {}, nodes).nodes.y) > 10)
  end)
end)

describe("a mask in a file without strides", function()
  local INPUTS = { "q: f16[1,2,16,64]", "bias: f16[16,16,2]", "rows: bool[16,1]" }
  local TRANSPOSED = { kit.node("mask = Transpose(bias)", { perm = { 2, 0, 1 } }), "y = Attention(q, q, q, mask)" }

  it("is taken to be copied after a transpose", function()
    assert.same({ 0, 2 }, kit.kernels_by_node(INPUTS, {}, TRANSPOSED))
  end)

  it("has the report say so", function()
    local assumed = {}
    for _, part in ipairs(kit.graph(kit.gpu, INPUTS, {}, TRANSPOSED).uncalibrated) do
      table.insert(assumed, part.reason)
    end
    assert.matches("strided_masks=1", table.concat(assumed))
  end)

  it("makes attention unfused with strided_masks", function()
    local rules = kit.rules { launch_ns = 100000, strided_masks = 1 }
    assert.is_true(kit.kernels(kit.graph(rules, INPUTS, {}, TRANSPOSED).nodes.y) > 10)
  end)

  it("is no mask if it is boolean and the same for every key", function()
    local nodes = { "mask = Expand(rows, to)", "y = Attention(q, q, q, mask)" }
    assert.same({ 0, 1 }, kit.kernels_by_node(INPUTS, { "to: i64[2]={16,16}" }, nodes))
  end)
end)

describe("FlashAttention 2", function()
  it("takes a step of products and softmax for each 128 keys", function()
    local params = { flash2_share = 1, flash2_score_cycles = 0.1, flash2_tile_cycles = 1000 }
    local x = "f16[1,10,128,64]"
    -- One tile for each multiprocessor: 128 * 128 * (4 * 64 / 2560 + 0.1) + 1000 ns.
    assert.near(4277, on(8.0, params):op("Attention", { x, x, x }).compute_ns, 1)
  end)
end)
