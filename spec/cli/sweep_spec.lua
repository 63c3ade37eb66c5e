local Folder = require("spec.support.folder")

local SWEEP = "sweep net.onnx --device ten.lua "

describe("opcost sweep", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  local function batches(range)
    return Folder.pluck(Folder.pluck(folder:json(SWEEP .. "--dim batch=" .. range).points, "dims"), "batch")
  end

  it("takes lists, ranges, steps and factors", function()
    assert.same({ 7, 1, 2, 3, 10, 20, 30, 4, 16, 64 }, batches("7,1..3,10..35:10,4..64:x4"))
  end)

  it("takes spaces after the commas between devices", function()
    local points = folder:json("sweep net.onnx --dim batch=1 --device 'ten.lua, l4'").points
    assert.same({ "ten.lua", "l4" }, Folder.pluck(points, "device"))
  end)

  it("gives each point what estimate gives", function()
    folder:write("fast.lua", "return { gigaops = 40, gb_per_sec = 20 }")
    folder:rules("mine.lua", [[
      rules:param("work", 1)
      rules:cost("Relu", function(_, ctx) return { ops = 1000 * ctx.params.work } end)]])
    local axes = "--device fast.lua --set work=0.1..0.3:0.2 --dim batch=1,10"
    local points = folder:json(SWEEP .. "--rules mine.lua " .. axes).points
    assert.equal(8, #points)
    for _, point in ipairs(points) do
      local alone = folder:json(("estimate net.onnx --rules mine.lua --device %s --set work=%s --dim batch=%d")
        :format(point.device, point.params.work, point.dims.batch))
      assert.same(alone.totals, point.totals)
    end
  end)

  it("says where the model stops fitting", function()
    -- 4,000 bytes of weights, and four tensors of 400 bytes a row, against 100,000.
    assert.matches("ten.lua: fits up to batch=60; batch=61 needs 102 kB of 100 kB.",
      folder:output(SWEEP .. "--dim batch=58..63"), 1, true)
  end)

  it("writes a CSV column for each dim", function()
    assert.matches("^device,dim:batch,time_ns,[^\n]*\nten.lua,10,5940,",
      folder:output(SWEEP .. "--dim batch=10,20 --format csv"))
  end)

  it("names the point at which a rule fails", function()
    folder:rules("mine.lua", 'rules:cost("Mul", function(op) assert(op.inputs[1]:dim(1) ~= 3, "not three") end)')
    local result = folder:run(SWEEP .. "--rules mine.lua --dim batch=1..4")
    assert.equal(1, result.status)
    assert.matches("^opcost: at [^\n]*batch=3: [^\n]*mine.lua:2: not three\n$", result.err)
  end)

  describe("with points that fail", function()
    local PICKY = SWEEP .. "--rules mine.lua "
    before_each(function()
      folder:rules("mine.lua", 'rules:cost("Mul", function(op) assert(op.inputs[1]:dim(1) % 10 == 0, "odd") end)')
    end)

    it("keeps the others", function()
      local result = folder:run(PICKY .. "--dim batch=1,10,3,20 -o out.json")
      assert.equal(1, result.status)
      assert.matches("batch=1: [^\n]*odd\n1 other point failed too\n$", result.err)
      local points = require("opcost.json").decode(folder:read("out.json")).points
      assert.same({ [2] = 10000, [4] = 20000 }, { [2] = points[2].totals.macs, [4] = points[4].totals.macs })
      assert.same({ "ten.lua", 3 }, { points[3].device, points[3].dims.batch })
      assert.matches("mine.lua:2: odd$", points[3].error)
    end)

    it("shows them in a table and in CSV", function()
      assert.matches("ten.lua +3 +failed", folder:run(PICKY .. "--dim batch=10,3").out)
      assert.matches(",error\n.*\nten.lua,3,,[^\n]*odd\n$", folder:run(PICKY .. "--dim batch=10,3 --format csv").out)
    end)

    it("writes nothing if all do", function()
      assert.equal(1, folder:run(PICKY .. "--dim batch=1,3 -o out.csv").status)
      assert.is_nil(folder:read("out.csv"))
    end)
  end)

  it("names the count that overflows", function()
    -- The MatMul has 1,000 MACs for each of the batch, and all the ops together 2,300 FLOPs.
    local sizes = "--dim batch=1,4200000000000000,5000000000000000,10000000000000000"
    local out = folder:run(SWEEP .. sizes .. " --format csv").out
    assert.matches("4200000000000000,+net.onnx: the total of FLOPs overflows 64 bits", out)
    assert.matches("5000000000000000,+net.onnx: node 'head/dense' %(MatMul%): the count of FLOPs overflows", out)
    assert.matches("10000000000000000,+net.onnx: node 'head/dense' %(MatMul%): the count of MACs overflows", out)
  end)

  it("refuses a misspelt device before it starts", function()
    local result = folder:run(SWEEP .. "--dim batch=1 --device h1000")
    assert.same({ 1, "" }, { result.status, result.out })
    assert.matches("h1000", result.err)
  end)

  it("refuses a range that falls or stands still", function()
    for _, range in ipairs { "8..1", "1..8:0", "1..8:x1", "0..8:x2", "1..", "1,,2" } do
      assert.equal(2, folder:run(SWEEP .. "--dim batch=" .. range).status, range)
    end
  end)

  it("refuses too many points before it starts", function()
    assert.matches("at most 100000 points", folder:run(SWEEP .. "--dim batch=1..9000000000000").err)
  end)
end)
