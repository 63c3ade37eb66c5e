local kit = require("spec.rules.gpu.kit")

local FLOAT8_PEAKS = { vector = { float32 = 2560 }, matrix = { float16 = 40000, bfloat16 = 40000, float8 = 80000 } }

local function vllm(params, card)
  return kit.rules(params, { rules = "vllm", card = card })
end

---The kernels of an op record, by name, and their names in order.
local function kernels_of(rules, op, inputs, output, attrs)
  local report = rules:model_of(op, inputs, attrs, { outputs = { output } }):estimate()
  local by_name, names = {}, {}
  for i, kernel in ipairs(report:explain(1).kernels) do by_name[kernel.name], names[i] = kernel, kernel.name end
  return by_name, names
end

describe("a float8 product under vllm", function()
  local function product(params, card, m)
    local inputs = { ("bf16[%d,1280]"):format(m), "float8e4m3fn[1280,1280]" }
    return kernels_of(vllm(params, card), "MatMul", inputs, ("bf16[%d,1280]"):format(m))
  end
  local ADA = { peaks = FLOAT8_PEAKS, compute_capability = 8.9 }

  it("quantises a 16-bit input first, a row at a time on each multiprocessor", function()
    local kernels, names = product({ quantize_row_cycles = 1000, quantize_element_cycles = 0.5 }, ADA, 30)
    assert.same({ "quantize", "scaled gemm" }, names)
    assert.equal(3 * (1000 + 640), kernels.quantize.compute_ns)
    assert.equal(30 * 1280 + 1280 * 1280, kernels["scaled gemm"].read_bytes)
  end)

  it("runs tiles of 128 by 128 at the float8 peak when it is large", function()
    local params = { scaled_share = 1, scaled_feed_bytes = 3000, scaled_store_bytes = 256 }
    local tile_ns = 2 * 128 * 128 * 1280 / 8000 + 128 * 128 * 2 / 256
    assert.near(10 * tile_ns, product(params, ADA, 1280)["scaled gemm"].compute_ns, 0.01 * 10 * tile_ns)
  end)

  it("pairs its tiles on Hopper, so that three rows of them take as long as four", function()
    local hopper = { peaks = FLOAT8_PEAKS, compute_capability = 9.0 }
    local function compute_ns(m) return product({}, hopper, m)["scaled gemm"].compute_ns end
    assert.near(compute_ns(512), compute_ns(384), 1)
  end)

  it("is a 16-bit product on a card without float8 units, whose time is uncalibrated", function()
    local ampere = { compute_capability = 8.0 }
    assert.same({ "gemm" }, select(2, product({}, ampere, 30)))
    local inputs, more = { "bf16[4,64]", "float8e4m3fn[64,64]" }, { outputs = { "bf16[4,64]" } }
    local report = vllm({}, ampere):model_of("MatMul", inputs, {}, more):estimate()
    assert.matches("widen quantised weights", report:summary().uncalibrated[1].reason)
  end)
end)

describe("an op record under vllm", function()
  it("finds its weights in L2 only if six sets of them fit", function()
    local function memory_ns(k)
      local inputs = { ("f16[1,%d]"):format(k), ("f16[%d,512]"):format(k) }
      return vllm({ bandwidth_share = 1 }):op("MatMul", inputs, {}, { outputs = { "f16[1,512]" } }).memory_ns
    end
    assert.equal(1, memory_ns(128))
    assert.near(1024 * 512 * 2 / 1000, memory_ns(1024), 5)
  end)
end)

describe("attention under vllm", function()
  local function attend(capability, params, about)
    local query = ("f16[%d,%d,%d,128]"):format(about.batch or 1, about.heads, about.queries or 1)
    local cache = ("f16[%d,%d,%d,128]"):format(about.batch or 1, about.kv_heads, about.keys)
    local rules = vllm(params, { compute_capability = capability })
    return kernels_of(rules, "Attention", { query, cache, cache }, query, { is_causal = about.causal or 0 })
  end
  local DECODING = { paged_key_cycles = 0.25, paged_decode_cycles = 1000, paged_query_cycles = 0.5, paged_fill = 1 }

  it("appends to the cache, and runs the library of the card", function()
    local short = { heads = 8, kv_heads = 8, keys = 64 }
    assert.same({ "append to cache", "FlashAttention 2" }, select(2, attend(8.0, {}, short)))
    assert.same({ "append to cache", "FlashAttention 3" }, select(2, attend(9.0, {}, short)))
    assert.same({ "append to cache", "FlashInfer" }, select(2, attend(10.0, {}, short)))
    assert.same({ "append to cache", "FlashAttention 2" }, select(2, attend(12.0, {}, short)))
  end)

  it("decodes a group of heads in one tile", function()
    local kernels = attend(9.0, DECODING, { batch = 20, heads = 4, kv_heads = 1, keys = 256 })
    assert.near(2 * (256 * 128 * 0.25 + 1000 + 4 * 128 * 0.5), kernels["FlashAttention 3"].compute_ns, 1)
  end)

  it("splits long keys among idle multiprocessors, and combines the parts", function()
    local kernels = attend(9.0, DECODING, { heads = 1, kv_heads = 1, keys = 1280 })
    assert.near(128 * 128 * 0.25 + 1000 + 128 * 0.5, kernels["FlashAttention 3"].compute_ns, 1)
    assert.is_not_nil(kernels["combine parts"])
  end)

  it("splits keys in FlashAttention 2 only for grouped heads, which it has to copy", function()
    assert.equal(2, #select(2, attend(8.0, {}, { heads = 1, kv_heads = 1, keys = 1280 })))
    local _, names = attend(8.0, {}, { batch = 2, heads = 4, kv_heads = 2, keys = 1280 })
    assert.same({ "append to cache", "FlashAttention 2", "combine parts", "regroup heads" }, names)
  end)

  it("prefills in tiles whose steps are products and a softmax", function()
    local params = { paged_share = 1, paged_score_cycles = 0.1, paged_prefill_cycles = 1000, paged_query_cycles = 0.5 }
    local kernels = attend(8.0, params, { heads = 10, kv_heads = 10, queries = 64, keys = 256 })
    local steps_ns = 64 * 256 * (4 * 128 / 4000 + 0.1)
    assert.near(steps_ns + 1000 + 64 * 128 * 0.5, kernels["FlashAttention 2"].compute_ns, 1)
  end)

  it("skips about half of a long causal prompt", function()
    local function compute_ns(causal)
      local long = { heads = 10, kv_heads = 10, queries = 32768, keys = 32768, causal = causal }
      return attend(9.0, {}, long)["FlashAttention 3"].compute_ns
    end
    assert.near(0.5, compute_ns(1) / compute_ns(0), 0.03)
  end)
end)

describe("vLLM's all-reduce", function()
  local function time(rules, gb_per_sec, devices, bytes)
    local card = { links = { devices_per_machine = 8, within = { gb_per_sec = gb_per_sec, latency_ns = 500 } } }
    local params = rules == "vllm" and { peer_barrier_ns = 4000, peer_share = 0.5 } or {}
    local input = ("f16[%d]"):format(bytes // 2)
    local engine = kit.rules(params, { rules = rules, card = card })
    return engine:op("opcost:AllReduce", { input }, { devices = devices }).time_ns
  end

  it("reads every other device's tensor in one stage when it is small", function()
    assert.equal(4000 + 7 * 20000 / 200, time("vllm", 400, 8, 20000))
  end)

  it("reduces a part and gathers the rest when it is larger", function()
    assert.equal(2 * (4000 + 7 * 100000 / 200), time("vllm", 400, 8, 800000))
  end)

  it("is NCCL's for more than two devices on PCIe, and for very large tensors", function()
    assert.equal(4000 + 20000 / 16, time("vllm", 32, 2, 20000))
    assert.equal(time("gpu", 32, 4, 20000), time("vllm", 32, 4, 20000))
    assert.equal(time("gpu", 400, 8, 1 << 28), time("vllm", 400, 8, 1 << 28))
  end)
end)
