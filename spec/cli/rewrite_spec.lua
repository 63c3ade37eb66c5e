local Folder = require("spec.support.folder")

-- With batch=10, the product takes 2840 ns and each Relu 900; see Folder.NET.
local DROP = [[
local function run(graph, params)
  for _, node in ipairs(graph:nodes()) do
    if node.type == params.op then graph:redirect(node.outputs[1], node.inputs[1]) end
  end
end
return { params = { op = "Relu" }, run = run }
]]

describe("--rewrite", function()
  local folder
  before_each(function()
    folder = Folder.new()
    folder:write("drop.lua", DROP)
  end)
  after_each(function() folder:remove() end)

  it("changes an estimate, which names it", function()
    local report = folder:json("estimate " .. Folder.NET .. " --rewrite drop.lua")
    assert.equal(5940 - 2 * 900, report.totals.time_ns)
    assert.same({ "drop.lua" }, report.rewrites)
  end)

  it("takes parameters, and may be repeated", function()
    local report = folder:json("estimate " .. Folder.NET .. " --rewrite drop.lua --rewrite drop.lua:op=Mul")
    assert.equal(2840, report.totals.time_ns)
  end)

  it("says that it matched nothing", function()
    local result = folder:run("estimate " .. Folder.NET .. " --rewrite drop.lua:op=Conv")
    assert.matches("The rewrite drop.lua changed nothing.", result.out .. result.err, 1, true)
  end)

  it("gives explain the nodes that it adds", function()
    folder:write("add.lua", "return function(g) g:add { op = 'Erf', name = 'new', inputs = { g:inputs()[1] } } end")
    assert.matches("Erf", folder:output("explain " .. Folder.NET .. " new --rewrite add.lua"), 1, true)
  end)

  it("changes only the new side after --vs", function()
    local text = folder:output("diff " .. Folder.NET .. " --format json --vs --rewrite drop.lua")
    assert.matches("5940", text, 1, true)
    assert.matches("4140", text, 1, true)
  end)

  it("runs at each point of a sweep", function()
    local text = folder:output("sweep net.onnx --device ten.lua --dim batch=10,20 --rewrite drop.lua --format csv")
    assert.matches(",4140,", text, 1, true)
    assert.matches(",7880,", text, 1, true) -- twice the work, but for the 400 ns that the weights take to read
  end)

  it("makes an axis of a parameter with several values", function()
    local sweep = folder:json("sweep " .. Folder.NET .. " --rewrite drop.lua:op=Relu,Conv")
    assert.same({ op = "Relu" }, sweep.points[1].rewrites)
    assert.equal(5940 - 2 * 900, sweep.points[1].totals.time_ns)
    assert.equal(5940, sweep.points[2].totals.time_ns)
  end)

  it("refuses several values outside a sweep", function()
    local result = folder:run("estimate " .. Folder.NET .. " --rewrite drop.lua:op=Relu,Mul")
    assert.matches("only 'opcost sweep' takes several values of 'op'", result.err, 1, true)
  end)

  it("fails with the node and the line", function()
    folder:write("bad.lua", "return function(graph)\n  graph:remove(graph:nodes()[1])\nend")
    local result = folder:run("estimate " .. Folder.NET .. " --rewrite bad.lua")
    assert.not_equal(0, result.status)
    assert.matches("bad.lua:2: node 'block/scale' was removed", result.err, 1, true)
  end)
end)
