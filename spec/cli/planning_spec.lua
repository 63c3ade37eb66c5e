local Folder = require("spec.support.folder")

-- On ten.lua the net takes 554 ns for each row and 400 for its weights. It needs 1,600 bytes a row, and 4,000.
local SWEEP = "sweep net.onnx --device ten.lua "

describe("opcost sweep", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  local function first_point(arguments) return folder:json(SWEEP .. arguments).points[1] end

  describe("throughput", function()
    it("counts the first dim of the first input", function()
      assert.near(10 / 5940e-9, first_point("--dim batch=10").items_per_second, 1e-3)
      assert.matches("batch/s.* 1.68 M ", folder:output(SWEEP .. "--dim batch=10"))
    end)

    it("counts the product of the dims of --per", function()
      folder:model("open.onnx", {
        inputs = { "x: f32[a,b]" }, nodes = { { "r", "Relu", { "x" }, "y" } }, outputs = { "y" },
      })
      local sweep = folder:json("sweep open.onnx --device ten.lua --dim a=2 --dim b=50 --per 'a*b'")
      assert.same({ "a", "b" }, sweep.per)
      assert.equal(100, sweep.points[1].items)
      assert.near(100 / 90e-9, sweep.points[1].items_per_second, 1)
    end)

    it("refuses a dim with no size", function()
      assert.matches("%-%-per: give 'rows' its sizes", folder:run(SWEEP .. "--dim batch=1 --per rows").err)
    end)
  end)

  describe("--sum", function()
    it("adds time and work, and keeps the largest memory", function()
      local sweep = folder:json(SWEEP .. "--dim batch=10,20,30 --sum batch")
      local point = sweep.points[1]
      assert.same({ 1, { batch = { 10, 20, 30 } } }, { #sweep.points, sweep.summed })
      assert.same({ 554 * 60 + 3 * 400, 60000, 1000 }, { point.totals.time_ns, point.totals.macs, point.totals.params })
      assert.same({ 52000, 60 }, { point.totals.peak_bytes, point.items })
    end)

    it("keeps the other axes apart, and does not fit if one point does not", function()
      folder:write("big.lua", "return { gigaops = 10, gb_per_sec = 10, memory_bytes = 1e6 }")
      local points = folder:json(SWEEP .. "--device big.lua --dim batch=70,10 --sum batch").points
      assert.same({ "ten.lua", "big.lua" }, Folder.pluck(points, "device"))
      assert.same({ false, true }, Folder.pluck(points, "fits"))
    end)

    it("gives no sum that lacks a point", function()
      folder:rules("mine.lua", 'rules:cost("Mul", function(op) assert(op.inputs[1]:dim(1) ~= 3, "not three") end)')
      local result = folder:run(SWEEP .. "--rules mine.lua --dim batch=1..4 --sum batch")
      assert.equal(1, result.status)
      assert.matches("ten.lua +failed", result.out)
    end)
  end)

  describe("--largest", function()
    it("finds the last size that fits in memory", function()
      assert.equal(60, first_point("--largest batch").dims.batch)
    end)

    it("finds the last size that meets a deadline, in any unit", function()
      for _, deadline in ipairs { "5940ns", "6.4us", "'6 µs'", "0.006MS", "6e-6s" } do
        assert.equal(10, first_point("--largest batch --deadline " .. deadline).dims.batch)
      end
    end)

    it("chooses among the sizes of --dim, and says when it ran out of them", function()
      assert.equal(32, first_point("--largest batch --dim batch=128,1..64:x2").dims.batch)
      assert.matches("No batch above 8 was tried.", folder:output(SWEEP .. "--largest batch --dim batch=1..8"))
    end)

    it("says when not even the smallest will do", function()
      assert.matches("ten.lua: is late; batch=1 takes 954 ns of 500 ns.",
        folder:output(SWEEP .. "--largest batch --deadline 500ns"), 1, true)
    end)

    it("needs a limit", function()
      folder:write("open.lua", "return { gigaops = 10, gb_per_sec = 10 }")
      assert.matches("give a %-%-deadline", folder:run("sweep net.onnx --device open.lua --largest batch").err)
    end)
  end)

  it("says where a deadline is missed", function()
    assert.matches("ten.lua: is on time up to batch=10; batch=20 takes 11.5 µs of 6.00 µs.",
      folder:output(SWEEP .. "--dim batch=5,10,20 --deadline 6us"), 1, true)
    assert.matches("fits,on_time,items_per_second,[^\n]*\n.*,true,false,",
      folder:output(SWEEP .. "--dim batch=20 --deadline 6us --format csv"))
  end)

  it("gives each time its range where the device was fitted, and says what is uncalibrated", function()
    local totals = folder:json("estimate net.onnx --dim batch=10").totals
    local words = require("opcost.report.range").words(totals)
    assert.matches(words, folder:output("sweep net.onnx --dim batch=10"), 1, true)
    assert.not_matches("Range", folder:output(SWEEP .. "--dim batch=10"))
    assert.matches("Uncalibrated: .*at the worst%spoint, on h100",
      folder:output("sweep net.onnx --dim batch=10 --set launch_ns=500,9000"))
  end)

  it("refuses a deadline with no unit", function()
    local result = folder:run(SWEEP .. "--dim batch=1 --deadline 50")
    assert.equal(2, result.status)
    assert.matches("a time with its unit", result.err)
  end)

  describe("as a page", function()
    it("draws time, throughput and memory, with a hollow dot where the model does not fit", function()
      local page = folder:output(SWEEP .. "--dim batch=10,40,70 --format html")
      assert.equal(3, select(2, page:gsub("<polyline", "")))
      assert.equal(3, select(2, page:gsub('class="hollow"', "")))
      assert.matches("<title>ten.lua batch=10: 5.94 µs</title>", page, 1, true)
      assert.matches(">ten.lua: 100 kB</text>", page, 1, true)
    end)

    it("draws one point, devices alone, a search, and figures that are all 0", function()
      folder:write("big.lua", "return { gigaops = 10, gb_per_sec = 10, memory_bytes = 1e6 }")
      local cases = { "--dim batch=1", "--device big.lua", "--device big.lua --largest batch", "--dim batch=0" }
      for _, axes in ipairs(cases) do
        local page = folder:output(SWEEP .. axes .. " --format html")
        assert.matches("<circle", page)
        assert.is_nil(page:find('="%-?nan') or page:find('="%-?inf'))
      end
    end)

    it("keeps a model's text as text", function()
      folder:model("<img>.onnx", {
        inputs = { "x: f32[n]" }, nodes = { { "r", "<b>", { "x" }, "y" } }, outputs = { "y" },
      })
      local page = folder:output("sweep '<img>.onnx' --device ten.lua --dim n=1,2 --format html")
      assert.is_nil(page:find("<img>", 1, true) or page:find("<b>", 1, true))
      assert.matches("No cost rule for &lt;b&gt;", page, 1, true)
    end)
  end)

  it("shows its progress on a terminal only", function()
    local progress, system = require("opcost.cli.progress"), require("opcost.system")
    local function shown(is_terminal)
      local clock, written = 0, {}
      stub(system, "is_terminal").returns(is_terminal)
      stub(system, "cores").returns(2)
      stub(system, "now", function()
        clock = clock + 1
        return clock
      end)
      local stderr = io.stderr
      io.stderr = { write = function(_, ...) table.insert(written, table.concat { ... }) end } -- luacheck: ignore 122
      local results = progress.run(3, tostring)
      io.stderr = stderr -- luacheck: ignore 122
      for _, name in ipairs { "is_terminal", "cores", "now" } do system[name]:revert() end
      assert.same({ "1", "2", "3" }, results)
      return table.concat(written)
    end
    assert.matches("2 of 3 estimated, about 1 s left.*\r\27%[K$", shown(true))
    assert.equal("", shown(false))
  end)
end)
