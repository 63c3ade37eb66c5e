local kit = require("spec.rules.gpu.kit")

local LINKS = {
  devices_per_machine = 4,
  within = { gb_per_sec = 100, latency_ns = 500 },
  between = { gb_per_sec = 10, latency_ns = 500 },
}

local function time(op, devices, elements, changes)
  local params = {
    collective_start_ns = 5000, link_latency_share = 2, low_latency_share = 0.25, link_share = 0.5,
    bulk_start_ns = 10000,
  }
  for name, value in pairs(changes or {}) do params[name] = value end
  local rules = kit.rules(params, { card = { links = LINKS } })
  return rules:op("opcost:" .. op, { ("f16[%d]"):format(elements) }, { devices = devices }).time_ns
end

describe("a collective on a GPU", function()
  it("takes the low-latency protocol when it is small", function()
    assert.near(5000 + 2 * 1000 + 10000 / 25, time("AllReduce", 2, 5000), 1)
  end)

  it("takes the bulk protocol when it is large", function()
    assert.near(5000 + 2 * 1000 + 10000 + 1e7 / 50, time("AllReduce", 2, 5e6), 1)
  end)

  it("slows down with more devices where they share a bus", function()
    assert.near(5000 + 3 * 1000 + 10000 + 3e6 / 12.5, time("AllGather", 4, 5e5, { link_scaling = 0.25 }), 1)
  end)

  it("speeds up an all-reduce alone where a switch adds the values", function()
    local switch = { all_reduce_scaling = 1.5 }
    assert.near(5000 + 6 * 1000 + 10000 + 1.5e7 / 75, time("AllReduce", 4, 5e6, switch), 1)
    assert.equal(time("AllGather", 4, 5e6), time("AllGather", 4, 5e6, switch))
  end)

  it("overlaps the steps of an all-to-all in part", function()
    assert.near(5000 + math.sqrt(3) * 1000 + 7500 / 25, time("AllToAll", 4, 5000), 1)
  end)

  it("waits for the network between machines", function()
    -- A quarter of the seven pieces of 1.8 MB leave the machine, at 9 GB/s.
    assert.near(5000 + 7 * 1000 + 7 * 1.8e6 / 4 / 9, time("AllGather", 8, 9e5, { low_latency_share = 0.5 }), 1)
  end)
end)
