local spec = require("opcost.spec")

-- Machines of four devices, whose own memory and arithmetic are too fast to matter.
local LINKS = {
  devices_per_machine = 4,
  within = { gb_per_sec = 10, latency_ns = 100 },
  between = { gb_per_sec = 1, latency_ns = 1000 },
}
local X, BYTES = "f32[1000,4]", 16000

local function on_links(links)
  return spec.rules("roofline", { device = { gigaops = 1e6, gb_per_sec = 1e6, links = links } })
end

local linked = on_links(LINKS)

local function time_of(op, attrs) return linked:op("opcost:" .. op, { X }, attrs).time_ns end

describe("a collective within a machine", function()
  it("takes an all-reduce round the ring twice, a quarter of the bytes at each step", function()
    local node = linked:op("opcost:AllReduce", { X }, { devices = 4 })
    assert.costs({ time_ns = 6 * (100 + BYTES // 4 // 10), bound = "link", inaccurate = false }, node)
  end)

  it("takes a reduce-scatter round once", function()
    assert.equal(3 * (100 + BYTES // 4 // 10), time_of("ReduceScatter", { devices = 4 }))
  end)

  it("passes on a whole part at each step of an all-gather", function()
    assert.equal(3 * (100 + BYTES // 10), time_of("AllGather", { devices = 4 }))
  end)

  it("keeps a quarter of an all-to-all", function()
    assert.equal(3 * (100 + BYTES // 4 // 10), time_of("AllToAll", { devices = 4 }))
  end)

  it("sends a transfer in one step", function() assert.equal(100 + BYTES // 10, time_of("Transfer")) end)

  it("is no faster than the device's own memory", function()
    local slow = spec.rules("roofline", { device = { gigaops = 1e6, gb_per_sec = 1, links = LINKS } })
    assert.costs({ time_ns = 2 * BYTES, bound = "memory" }, slow:op("opcost:Transfer", { X }))
  end)
end)

describe("a collective between machines", function()
  it("shares what leaves a machine among its four network links", function()
    local latency_ns = 14 * (0.75 * 100 + 0.25 * 1000)
    assert.equal(latency_ns + 14 * (BYTES / 8) / 4, time_of("AllReduce", { devices = 8 }))
  end)

  it("uses the network alone if its devices are a machine apart", function()
    assert.equal(2 * (1000 + BYTES // 2), time_of("AllReduce", { devices = 2, stride = 4 }))
  end)

  it("sends a remote transfer over the network", function()
    assert.equal(1000 + BYTES, time_of("Transfer", { remote = 1 }))
  end)

  it("is uncalibrated", function()
    local report = spec.rules("gpu", { device = "h100" }):graph {
      inputs = { "x: " .. X },
      nodes = {
        { op = "AllReduce", domain = "opcost", inputs = { "x" }, outputs = { "y" }, attrs = { devices = 16 } },
      },
      outputs = { "y" },
    }
    assert.equal(report.totals.time_ns, report.totals.uncalibrated_ns)
  end)

  it("is marked if the device has no such link", function()
    local one_machine = on_links { devices_per_machine = 4, within = LINKS.within }
    local node = one_machine:op("opcost:AllReduce", { X }, { devices = 8 })
    assert.matches("the device has no 'links.between'", node.reason, 1, true)
  end)
end)

describe("a device's links", function()
  it("need a bandwidth", function()
    assert.error_matches(function() on_links { within = { latency_ns = 1 } } end, "links.within has no 'gb_per_sec'")
  end)

  it("come by name from the device that it extends", function()
    local device = { extends = "h100", links = { devices_per_machine = 72 } }
    local links = require("opcost").new { device = device }:device().links
    assert.same({ 72, 450 }, { links.devices_per_machine, links.within.gb_per_sec })
  end)
end)
