local Folder = require("spec.support.folder")
local lfs = require("lfs")

local BUILD = assert(os.getenv("OPCOST")):match("^(.*)/")
local EXAMPLES = lfs.currentdir() .. "/examples"

describe("the example host", function()
  local folder
  setup(function() folder = Folder.new() end)
  teardown(function() folder:remove() end)

  local function in_lua(arguments)
    return folder:shell(("lua5.4 '%s/largest_batch.lua' %s"):format(EXAMPLES, arguments))
  end

  local function in_python(arguments)
    return folder:shell(("PYTHONPATH='%s/python' python3 '%s/devices.py' %s"):format(BUILD, EXAMPLES, arguments))
  end

  it("in C times one row as two products, each of its operations and its bytes", function()
    local product_ns = math.ceil(2 * 1024 * 4096 / 10) + math.ceil(2 * (1024 + 1024 * 4096 + 4096) / 10)
    assert.equal(2 * product_ns, tonumber(folder:shell("example_choose ten.lua").out:match("\n +1 +(%d+)")))
  end)

  it("in C multiplies the matrices first only for many rows", function()
    local choices = {}
    for choice in folder:shell("example_choose ten.lua").out:gmatch("%d  (%S+)\n") do choices[#choices + 1] = choice end
    assert.same({ "(xA)B", "(xA)B", "(xA)B", "x(AB)", "x(AB)" }, choices)
  end)

  it("in C passes on the engine's message", function()
    assert.matches("choose: unknown device 'h1000'", folder:shell("example_choose h1000").err, 1, true)
  end)

  it("in Lua finds the last batch within the deadline", function()
    assert.matches("^batch 10 ", in_lua("net.onnx 0.005941 ten.lua").out)
    assert.matches("^batch 9 ", in_lua("net.onnx 0.005939 ten.lua").out)
  end)

  it("in Lua finds that an MLP's first two projections can run side by side", function()
    folder:write("linked.lua", "return { gigaops = 10, gb_per_sec = 10, links = { within = { gb_per_sec = 10 } } }")
    local out = folder:shell(("lua5.4 '%s/place.lua' '%s/llama_1b.pt2' linked.lua"):format(EXAMPLES, EXAMPLES)).out
    assert.matches("ms with [%w.*]+mlp%.%a+_proj on the second", out)
    assert.no.matches("down_proj", out)
  end)

  it("in Python times a model on each device", function()
    folder:write("twenty.lua", "return { gigaops = 20, gb_per_sec = 20 }")
    assert.equal("ten.lua: 5940 ns\ntwenty.lua: 2970 ns\n", in_python("net.onnx 10 ten.lua twenty.lua").out)
  end)

  it("in Python passes on the engine's message", function()
    assert.matches("missing.onnx: ", in_python("missing.onnx 1 ten.lua").err, 1, true)
  end)
end)
