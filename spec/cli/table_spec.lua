local Folder = require("spec.support.folder")

local NET = "estimate " .. Folder.NET

describe("the table", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  it("opens with the model, the device and the rules", function()
    assert.matches("^net.onnx on ten.lua with roofline: 4 nodes\n", folder:output(NET))
  end)

  it("says what bounds the time", function()
    assert.matches("Time +5.94 µs +mostly memory%-bound: memory 52%%, compute 48%%", folder:output(NET))
  end)

  it("adds up op types, the most expensive first", function()
    assert.matches("\nMatMul +1 +2.84 µs +47.8%%[^\n]*compute\nRelu +2 +1.80 µs +30.3%%", folder:output(NET))
  end)

  it("says when the model does not fit", function()
    assert.matches("DOES NOT FIT in the device's 100 kB", folder:output(NET .. " --dim batch=100"))
  end)

  it("lists ten nodes, and every one with --verbose", function()
    local names = {}
    for i = 1, 12 do names[i] = "step" .. i end
    folder:chain("long.onnx", names)
    assert.matches("\nstep10 [^\n]*\nand 2 more nodes", folder:output("estimate long.onnx --device ten.lua"))
    assert.matches("\nstep12 +Relu +90 ns +10 ns +80 ns", folder:output("estimate long.onnx --device ten.lua -v"))
  end)

  it("marks an op with no rule, its type and the total, and ends by naming it", function()
    folder:rules("shape.lua", 'rules:shape("my:Odd", function(op) return op.inputs[1] end)')
    folder:model("odd.onnx", {
      inputs = { "x: f32[100]" }, outputs = { "b" },
      nodes = { { "odd", "my:Odd", { "x" }, "a" }, { "relu", "Relu", { "a" }, "b" } },
    })
    local out = folder:output("estimate odd.onnx --device ten.lua --rules shape.lua")
    assert.matches("Time +~170 ns", out)
    assert.matches("\nRelu +1 +90 ns[^\n]*\nOdd +1 +~80 ns", out)
    assert.matches("No cost rule for my:Odd %(1 node%).*\n~ marks a guess: 47.1%% of the total, in 1 node", out)
  end)

  it("says which --dim would settle an unbound dim, once", function()
    assert.matches("Settle them with %-%-dim batch=N%.\n", folder:output("estimate net.onnx --device ten.lua"))
  end)

  it("offers --input for a dim with no name", function()
    folder:model("open.onnx", {
      inputs = { "x: f32[?,7]" }, nodes = { { "r", "Relu", { "x" }, "y" } }, outputs = { "y" },
    })
    assert.matches("--input x=Nx7", folder:output("estimate open.onnx --device ten.lua"), 1, true)
  end)

  it("says which figures were measured, and which measurements match no node", function()
    folder:write("times.csv", "name,time_ns\nside,60\nghost,1\n")
    local out = folder:output(NET .. " --measured times.csv")
    assert.matches("\nside [^\n]* 60 ns[^\n]*measured\n", out)
    assert.matches("Measured, not estimated: 1 of 4 nodes.\nNo node matches 1 measurement: ghost.", out, 1, true)
  end)

  it("says that a device is not calibrated until it names what it was fitted to", function()
    folder:write("fitted.lua", [[
      local rules = require("opcost.rules").new { extends = "roofline" }
      rules:param("share", 1, { min = 0, max = 1 })
      return rules]])
    folder:write("raw.lua", 'return { extends = "./ten.lua", rules = "fitted.lua" }')
    folder:write("tuned.lua", 'return { extends = "./raw.lua", calibrated = "times.csv" }')
    assert.matches("raw.lua is not calibrated", folder:output(NET .. " --device raw.lua"))
    assert.no.matches("not calibrated", folder:output(NET .. " --device tuned.lua"))
    assert.no.matches("not calibrated", folder:output(NET .. " --device raw.lua --rules roofline"))
  end)

  it("gives costs and no times with a unitless rule set", function()
    folder:rules("flat.lua", [[
      rules:options { unitless = true }
      rules:cost({ "Mul", "Relu", "MatMul" }, function() return { cost = 1000 } end)]])
    local out = folder:output(NET .. " --rules flat.lua")
    assert.matches("Cost +4,000 +unitless", out)
    assert.no.matches("%d [nµ]s", out)
  end)

  it("fits 100 columns, however long the names", function()
    folder:chain("wide.onnx", { ("long/"):rep(60) .. "end", "short" }, "my:" .. ("Op"):rep(70))
    for _, flags in ipairs { "", "--verbose", "--group scope --depth 50 --live-at-peak --sort traffic" } do
      for line in folder:output("estimate wide.onnx " .. flags):gmatch("[^\n]+") do
        assert.is_true(utf8.len(line) <= 100, line)
      end
    end
  end)

  it("uses colour on a terminal, unless NO_COLOR is set", function()
    local on_terminal = ("TERM=xterm script -qec 'opcost %s' /dev/null"):format(NET)
    assert.matches("\27[1m", folder:shell(on_terminal).out, 1, true)
    assert.matches("^[^\27]*5.94 µs[^\27]*$", folder:shell("NO_COLOR=1 " .. on_terminal).out)
    assert.no.matches("\27", folder:output(NET))
  end)
end)
