local kit = require("spec.rules.rewrites.parallel.kit")

local node = kit.node
local PRODUCT_NS, ADD_NS, SEND_NS = 2 * 8 * 16 * 16, 8 * 16, 4 * 8 * 16

---Two products of one input, and their sum.
local function branches(left, right)
  return {
    inputs = { "x: f32[8,16]" },
    weights = { "w1: f32[16,16]", "w2: f32[16,16]" },
    nodes = {
      node("left = MatMul(x, w1)", nil, { scope = "net.left", device = left }),
      node("right = MatMul(x, w2)", nil, { scope = "net.right", device = right }),
      node("sum = Add(left, right)", nil, { scope = "net" }),
    },
    outputs = { "sum" },
  }
end

local function place(graph, at) return kit.estimate(graph, { "placement", { at = at } }) end

describe("placement", function()
  it("runs two branches at once, and waits for the one that is sent", function()
    local report = place(branches("a", "b"))
    assert.runs({ "MatMul", "MatMul", "Transfer", "Add" }, report)
    assert.costs({ devices = 2, time_ns = PRODUCT_NS + SEND_NS + ADD_NS, overlapped_ns = PRODUCT_NS }, report.totals)
    assert.costs({ device = "a", stream = "b links", start_ns = PRODUCT_NS }, report.nodes[3])
  end)

  it("changes nothing until it is asked for", function()
    assert.costs({ devices = 1, time_ns = 2 * PRODUCT_NS + ADD_NS }, kit.estimate(branches("a", "b")).totals)
  end)

  it("takes the innermost scope, and a node's name before that", function()
    local named = place(branches(), { "net@a", "right@c", "net.left@b" }).named
    assert.same({ "b", "c", "a" }, { named.left.device, named.right.device, named.sum.device })
  end)

  it("takes a table from a host, over the graph's own devices", function()
    assert.costs({ devices = 1, overlapped_ns = 0 }, place(branches("a", "b"), { ["net.*"] = "a" }).totals)
  end)

  it("sends a tensor once to each device, one after the other", function()
    local graph = branches("a", "a")
    graph.nodes[2] = node("twice = Add(left, left)", nil, { device = "b" })
    graph.nodes[3] = node("sum = Add(left, twice)", nil, { device = "b" })
    table.insert(graph.nodes, node("other = Relu(left)", nil, { device = "c" }))
    table.insert(graph.outputs, "other")
    local transfers = kit.of_type(place(graph), "Transfer")
    assert.same({ 2, PRODUCT_NS + SEND_NS }, { #transfers, transfers[2].start_ns })
  end)

  it("knows TensorFlow's spellings of one device", function()
    assert.equal(1, place(branches("/gpu:0", "/job:localhost/replica:0/task:0/device:GPU:0")).totals.devices)
  end)

  it("sends between TensorFlow's tasks over the network", function()
    local report = place(branches("/job:worker/task:0/device:GPU:0", "/job:worker/task:1/device:GPU:0"))
    assert.costs({ time_ns = 10 * SEND_NS }, kit.of_type(report, "Transfer")[1])
  end)

  it("marks a node on a CPU beside a GPU", function()
    assert.matches("placed on a CPU", place(branches("/device:GPU:0", "/device:CPU:0")).named.right.reason)
  end)

  it("refuses a scope that the model lacks", function()
    assert.error_matches(function() place(branches(), { "nett@a" }) end, "at=nett matches nothing")
  end)

  it("says that a graph has no devices", function()
    assert.matches("No node has a device", kit.notes(place(branches())))
  end)

  it("follows the devices that an earlier rewrite sets", function()
    local function apart(graph)
      for i, each in ipairs(graph:nodes()) do graph:set(each, { device = "gpu" .. i }) end
    end
    local report = kit.estimate(branches(), { apart }, { "placement" })
    assert.costs({ devices = 3, time_ns = PRODUCT_NS + SEND_NS + ADD_NS }, report.totals)
  end)

  it("runs a loop whole on the device of its first node", function()
    local body = {
      inputs = { "i: i64[]", "go: bool[]", "h: f32[8,16]" },
      nodes = { node("one = Relu(h)", nil, { device = "b" }), node("two = Relu(one)", nil, { device = "c" }) },
      outputs = { "go", "two" },
    }
    local loop = { op = "Loop", inputs = { "trips", "", "start" }, outputs = { "y" }, attrs = { body = body } }
    local report = place {
      inputs = { "x: f32[8,16]" },
      weights = { "trips: i64[]={10}" },
      nodes = { node("start = Relu(x)", nil, { device = "a" }), loop },
      outputs = { "y" },
    }
    assert.costs({ devices = 2, time_ns = ADD_NS + SEND_NS + 10 * 2 * ADD_NS }, report.totals)
  end)

  it("reads a TensorFlow file's device fields", function()
    local text = [[
      node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
        attr { key: "shape" value { shape { dim { size: 100 } } } } }
      node { name: "a" op: "Neg" input: "x" device: "/device:GPU:0" attr { key: "T" value { type: DT_FLOAT } } }
      node { name: "b" op: "Neg" input: "a" device: "/device:GPU:1" attr { key: "T" value { type: DT_FLOAT } } }]]
    local engine = kit.roofline.engine
    assert.costs({ devices = 2, time_ns = 100 + 400 + 100 }, place(engine:read(text)).totals)
  end)
end)
