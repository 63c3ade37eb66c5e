local Folder = require("spec.support.folder")
local json = require("opcost.json")

local GRAPH = [[
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: 100 } } } } }
node { name: "block/first/relu" op: "Relu" input: "x" device: "/device:GPU:0" }
node { name: "block/second/relu" op: "Relu" input: "block/first/relu" device: "/device:GPU:1" }
]]
local MODEL = "placed.pbtxt --device ten.lua "

describe("a node's scope and device", function()
  local folder
  before_each(function()
    folder = Folder.new()
    folder:write("placed.pbtxt", GRAPH)
  end)
  after_each(function() folder:remove() end)

  it("are in the JSON report, where the node has them", function()
    local nodes = folder:json("estimate " .. MODEL).nodes
    assert.same({ "block/first", "/device:GPU:0" }, { nodes[2].scope, nodes[2].device })
    assert.same({}, { nodes[1].scope, nodes[1].device })
  end)

  it("are columns of the CSV report", function()
    local out = folder:output("estimate " .. MODEL .. "--format csv")
    assert.matches(",rule,scope,device,bound\n", out, 1, true)
    assert.matches(",block/second,/device:GPU:1,memory\n", out, 1, true)
  end)

  it("are in an explanation", function()
    local out = folder:output("explain " .. MODEL .. "block/first/relu")
    assert.matches("\nscope     block/first\ndevice    /device:GPU:0\n", out, 1, true)
  end)

  it("let a scope stand for its most expensive node in an explanation", function()
    assert.equal("block/scale", folder:json("explain " .. Folder.NET .. " block").node.name)
    assert.matches("no node 'blo'", folder:run("explain " .. Folder.NET .. " blo").err, 1, true)
  end)

  it("are timed on one device, with a note that says how to place them", function()
    assert.matches("The nodes name 2 devices.*'%-%-rewrite%s+placement'", folder:output("estimate " .. MODEL))
    assert.no.matches("The nodes name", folder:output("estimate " .. MODEL .. "--rules grappler"))
  end)

  it("give a placed model's trace a row for each device and link", function()
    local rows, starts = {}, {}
    local trace = json.decode(folder:output("estimate " .. MODEL .. "--rewrite placement --format trace"))
    for _, event in ipairs(trace.traceEvents) do
      if event.name == "thread_name" then rows[event.tid] = event.args.name end
      if event.ph == "X" and event.dur > 0 then starts[rows[event.tid]] = event.ts end
    end
    assert.same({ ["gpu:0"] = 0, ["gpu:0 links"] = 0.09, ["gpu:1"] = 0.17 }, starts)
  end)

  it("are keys to group by", function()
    local function group_names(options)
      local names = {}
      for i, group in ipairs(folder:json("estimate " .. MODEL .. "--filter relu " .. options).groups) do
        names[i] = group.name
      end
      return names
    end
    assert.same({ "/device:GPU:0", "/device:GPU:1" }, group_names("--group device"))
    assert.same({ "block/first", "block/second" }, group_names("--depth 2"))
  end)
end)

describe("FLOPs", function()
  it("are two for each MAC, and one for each other operation", function()
    local folder = Folder.new()
    finally(function() folder:remove() end)
    -- The MatMul has 10,000 MACs, and each of the three other ops has 1,000 operations.
    assert.matches("\nFLOPs +23.0 k +2 × 10.0 k MACs %+ 3.00 k other; ", folder:output("estimate " .. Folder.NET))
  end)
end)
