local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

local PLAIN = { gigaops = 10, gb_per_sec = 10 }
local CACHED = { gigaops = 10, gb_per_sec = 10, intermediate_read_gb_per_sec = 20, intermediate_write_gb_per_sec = 40 }
local VECTORS = { "f32[1000]", "f32[1000]" }

local function summed_and_overlapped(device, op, inputs, output)
  local function estimate(overlap)
    return spec.rules("roofline", { device = device, overlap = overlap }):op(op, inputs, {}, { outputs = { output } })
  end
  return estimate(false), estimate(true)
end

describe("roofline at 10 operations and 10 bytes a nanosecond", function()
  it("times a Mul of 1000 elements", function()
    local sum, overlap = summed_and_overlapped(PLAIN, "Mul", VECTORS, "f32[1000]")
    assert.costs({ compute_ns = 100, memory_ns = 1200, time_ns = 1300, inaccurate = false }, sum)
    assert.costs({ compute_ns = 100, memory_ns = 1200, time_ns = 1200, inaccurate = false }, overlap)
  end)

  it("charges an unknown op its traffic alone, and marks it", function()
    local sum, overlap = summed_and_overlapped(PLAIN, "NoSuchOp", VECTORS, "f32[1000]")
    assert.costs({ compute_ns = 0, memory_ns = 1200, time_ns = 1200, inaccurate = true }, sum)
    assert.costs({ compute_ns = 0, memory_ns = 1200, time_ns = 1200, inaccurate = true }, overlap)
  end)

  it("times a Gather of 16 rows whatever the size of the table", function()
    local sum, overlap = summed_and_overlapped(PLAIN, "Gather", { "f32[10000000,10]", "i64[16]" }, "f32[16,10]")
    assert.costs({ compute_ns = 16, memory_ns = 128, time_ns = 144 }, sum)
    assert.costs({ compute_ns = 16, memory_ns = 128, time_ns = 128 }, overlap)
  end)

  it("passes all of the Mul's traffic through intermediate memory", function()
    local sum, overlap = summed_and_overlapped(CACHED, "Mul", VECTORS, "f32[1000]")
    assert.costs({ compute_ns = 100, memory_ns = 1200, intermediate_ns = 500, time_ns = 1800 }, sum)
    assert.costs({ compute_ns = 100, memory_ns = 1200, intermediate_ns = 400, time_ns = 1200 }, overlap)
  end)

  it("gives a view no time", function()
    assert.costs({ time_ns = 0 }, roofline:op("Flatten", { "f32[8,8,8]" }))
  end)
end)

describe("roofline on a device with several peaks", function()
  local peaks = { vector = { float16 = 20 }, matrix = { float16 = 100 } }
  local device = spec.rules("roofline", { device = { gigaops = 10, gb_per_sec = 10, peaks = peaks, launch_ns = 7 } })

  it("runs a product on the matrix unit", function()
    assert.costs({ compute_ns = 2 * 1000 // 100 }, device:op("MatMul", { "f16[10,10]", "f16[10,10]" }))
  end)

  it("runs a Where in the dtype of its values, not of its mask", function()
    assert.costs({ compute_ns = 1000 // 20 }, device:op("Where", { "bool[1000]", "f16[1000]", "f16[1000]" }))
  end)

  it("starts no kernel for arithmetic on shapes", function()
    assert.costs({ time_ns = 0 }, device:op("Mul", { "i64[2]={2,3}", "i64[]={4}" }))
  end)
end)
