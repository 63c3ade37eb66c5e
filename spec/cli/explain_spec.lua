local Folder = require("spec.support.folder")

local EXPLAIN = "explain " .. Folder.NET .. " "

describe("opcost explain", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  local function says(arguments, ...)
    local out = folder:output(EXPLAIN .. arguments)
    for _, words in ipairs { ... } do assert.matches(words, out, 1, true) end
  end

  it("shows a node's tensors and the arithmetic of its time", function()
    says("head/dense", "input 2   f32[100,10]  w\n",
      "compute       2,000 ns = 2 × 10,000 MACs / 10 FLOP/ns\n",
      "memory        840 ns = (8,000 B read + 400 B written) / 10 B/ns\n",
      "time          2,840 ns = 2,000 + 840\n", "47.8% of the total")
  end)

  it("shows each layer that took part, lowest first", function()
    folder:rules("mine.lua", [[rules:cost("MatMul", function(op, ctx)
      local work = ctx:base(op)
      work.compute_efficiency = 0.5
      return work
    end)]])
    local out = folder:output(EXPLAIN .. "head/dense --rules mine.lua")
    assert.matches("\nops/onnx/[%w/]+.lua:%d+\n.*\nmine.lua:2\n    compute_efficiency=0.5, ", out)
    assert.matches("4,000 ns = 2 × 10,000 MACs / 10 FLOP/ns / 0.5 efficiency", out, 1, true)
  end)

  it("lists a fused kernel's nodes for each of them", function()
    folder:rules("mine.lua", 'rules:fuse_region { grow = { "elementwise", "product" } }')
    says("block/scale --rules mine.lua", "Fused nodes  Op\n", "\nblock/scale  Mul\n", "\nhead/dense   MatMul\n")
    says("head/dense --rules mine.lua", "\nblock/scale  Mul\n")
    assert.not_matches("Fused nodes", folder:output(EXPLAIN .. "head/dense"))
  end)

  it("shows overlap, the cache, launches and the floor", function()
    folder:write("busy.lua", [[return { extends = "./ten.lua", launch_ns = 5,
      intermediate_read_gb_per_sec = 20, intermediate_write_gb_per_sec = 40 }]])
    folder:rules("mine.lua", 'rules:cost("Mul", function() return { ops = 1000, floor_ns = 2000 } end)')
    says("block/scale --device busy.lua --rules mine.lua --overlap",
      "intermediate  400 ns = max(8,000 B / 20 B/ns to read, 4,000 B / 40 B/ns to write)\n",
      "time          2,000 ns = max(100, 1,200, 400) + 1 × 5 for launches, and at least 2,000\n")
  end)

  describe("with several kernels", function()
    before_each(function()
      folder:rules("mine.lua", [[rules:cost("Mul", function()
        local pack = { name = "pack", read = 500, written = 500, count = 2, before = true }
        return { ops = 1000, kernel = "multiply", kernels = { pack } }
      end)]])
    end)

    it("lists them in order", function()
      local kernels = folder:json(EXPLAIN .. "block/scale --rules mine.lua").kernels
      assert.same({ "pack", 2, 200, false }, { kernels[1].name, kernels[1].count, kernels[1].time_ns, kernels[1].main })
      assert.same({ "multiply", 1300, true }, { kernels[2].name, kernels[2].time_ns, kernels[2].main })
    end)

    it("works the main one out, and adds the others", function()
      says("block/scale --rules mine.lua", "\nmultiply (main) ",
        "memory        1,200 ns = (8,000 B read + 4,000 B written) / 10 B/ns\n",
        "time          1,500 ns = 100 + 1,200 + 200 for the other kernels\n")
    end)
  end)

  it("says why a figure is a guess", function()
    folder:chain("odd.onnx", { "odd" }, "my:Odd")
    assert.matches("~ marks a guess: no cost rule", folder:output("explain odd.onnx odd"))
  end)

  it("finds a node by its output or its place", function()
    assert.equal("block/relu", folder:json(EXPLAIN .. "b").node.name)
    assert.equal("side", folder:json(EXPLAIN .. "'#4'").node.name)
  end)

  it("suggests the nearest node", function()
    assert.same({ status = 1, out = "", err = "opcost: net.onnx: no node 'head/dnese' (did you mean 'head/dense'?)\n" },
      folder:run(EXPLAIN .. "head/dnese"))
  end)
end)
