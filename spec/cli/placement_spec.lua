local Folder = require("spec.cli.support.folder")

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
