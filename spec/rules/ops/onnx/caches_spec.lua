local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

-- One head of 8 floats: a key is 32 bytes, and a query does 16 MACs with each key and its value.
local KEY, PAIR = 32, 16

describe("Attention", function()
  local function attend(queries, attrs, fill)
    local keys = "f32[2,1,100,8]"
    return roofline:op("Attention", { ("f32[2,1,%d,8]"):format(queries), keys, keys, "", "", "", fill or "" }, attrs,
      { opset = 25 })
  end

  it("attends to and reads only a causal window", function()
    local expected = { macs = 2 * 3 * 10 * PAIR, read_bytes = 2 * (3 + 2 * 12) * KEY }
    assert.costs(expected, attend(3, { is_causal = 1, left_window_size = 9 }))
  end)

  it("adds the two sides of a window", function()
    assert.costs({ macs = 2 * 100 * 6 * PAIR }, attend(100, { left_window_size = 2, right_window_size = 3 }))
  end)

  it("gets no discount from a window that is open on one side, or longer than the keys", function()
    assert.costs({ macs = 2 * 100 * 100 * PAIR }, attend(100, { left_window_size = 2 }))
    assert.costs({ macs = 2 * 100 * 100 * PAIR }, attend(100, { is_causal = 1, left_window_size = 500 }))
  end)

  it("stops at each sequence's fill of a static cache", function()
    local expected = { macs = (10 + 30) * PAIR, read_bytes = (2 + 2 * 40) * KEY + 16, inaccurate = false }
    assert.costs(expected, attend(1, {}, "i64[2]={10,30}"))
  end)

  it("applies a window to each sequence's fill", function()
    assert.costs({ macs = (5 + 10) * PAIR }, attend(1, { is_causal = 1, left_window_size = 9 }, "i64[2]={5,30}"))
  end)

  it("guesses that a cache of unknown fill is full", function()
    assert.costs({ macs = 2 * 100 * PAIR, inaccurate = true }, attend(1, {}, "i64[2]"))
  end)
end)

describe("GroupQueryAttention", function()
  local function decode(lengths, total, attrs)
    local token, cache = "f32[1,1,8]", "f32[1,1,100,8]"
    attrs = attrs or {}
    attrs.num_heads, attrs.kv_num_heads = 1, 1
    local inputs = { token, token, token, cache, cache, lengths, ("i32[]={%d}"):format(total) }
    return roofline:op("com.microsoft:GroupQueryAttention", inputs, attrs, { outputs = 3 })
  end

  it("takes the fill from seqlens_k, and updates the cache in place", function()
    local expected = { macs = 40 * PAIR, read_bytes = (3 + 2 * 39) * KEY + 8, output_bytes = KEY, inaccurate = false }
    assert.costs(expected, decode("i32[1]={39}", 100))
  end)

  it("takes it from a total that is less than the cache's size", function()
    assert.costs({ macs = 40 * PAIR, inaccurate = false }, decode("i32[1]", 40))
  end)

  it("guesses where the total is the cache's size", function()
    assert.costs({ macs = 100 * PAIR, inaccurate = true }, decode("i32[1]", 100))
  end)

  it("attends to and reads only its window", function()
    local expected = { macs = 10 * PAIR, read_bytes = (3 + 2 * 9) * KEY + 8 }
    assert.costs(expected, decode("i32[1]={99}", 100, { local_window_size = 10 }))
  end)

  it("still copies all of a cache that grows", function()
    local expected = { macs = 10 * PAIR, written_bytes = (1 + 2 * 101) * KEY }
    assert.costs(expected, decode("i32[1]={100}", 101, { local_window_size = 10 }))
  end)

  it("updates a cache of the window's size in place", function()
    local attrs = { local_window_size = 100, sliding_window_cache = 1 }
    assert.costs({ macs = 100 * PAIR, written_bytes = 3 * KEY }, decode("i32[1]={4999}", 5000, attrs))
  end)
end)

describe("MultiHeadAttention", function()
  it("reads the filled part of a shared buffer, and writes only the new token", function()
    local token, cache = "f32[1,1,8]", "f32[1,1,100,8]"
    local inputs = { token, token, token, "", "", "", cache, cache, "i32[1]={39}" }
    local node = roofline:op("com.microsoft:MultiHeadAttention", inputs, { num_heads = 1 }, { outputs = 3 })
    assert.costs({ macs = 40 * PAIR, read_bytes = (3 + 2 * 39) * KEY + 4 }, node)
    assert.costs({ written_bytes = 3 * KEY, output_bytes = KEY }, node)
  end)
end)

describe("PagedAttention", function()
  local function decode(past_lengths, window)
    local token, pool = "f32[2,8]", "f32[50,10,1,8]"
    local inputs = { token, token, token, pool, pool, "i32[3]", past_lengths, "i32[2,20]" }
    local attrs = { num_heads = 1, kv_num_heads = 1, local_window_size = window }
    return roofline:op("com.microsoft:PagedAttention", inputs, attrs, { outputs = 3 })
  end

  it("stops at each sequence's length", function()
    assert.costs({ macs = (10 + 30) * PAIR, output_bytes = 2 * KEY }, decode("i32[2]={9,29}"))
  end)

  it("attends to only its window", function() assert.costs({ macs = 2 * 10 * PAIR }, decode("i32[2]", 10)) end)
end)
