local Folder = require("spec.support.folder")
local json = require("opcost.json")

local NET, pluck = "estimate " .. Folder.NET, Folder.pluck

describe("the formats", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  it("give each node of a training step its phase in CSV", function()
    assert.matches(",bound,phase\n.*,forward\n.*,backward\n.*,update\n$",
      folder:output("estimate " .. Folder.NET .. " --train sgd --format csv"))
  end)

  it("give the bound of each node and group in CSV", function()
    local command = "estimate " .. Folder.NET .. " --format csv"
    assert.matches(",bound\nblock/scale,[^\n]*,memory\n.*\nhead/dense,[^\n]*,compute\n", folder:output(command))
    assert.matches(",bound,.*\nMatMul,[^\n]*,compute,.*\nRelu,[^\n]*,memory,", folder:output(command .. " --group op"))
  end)

  it("give in JSON the very nodes that the Lua module gives", function()
    folder:rules("mine.lua", [[
      rules:cost("Relu", function(op) return { family = op.name == "side" and "x" or nil } end)]])
    local engine = require("opcost").new { rules = { folder.path .. "/mine.lua" } }
    local example = require("lfs").currentdir() .. "/examples/llama_1b_step.onnx"
    for _, path in ipairs { example, folder.path .. "/net.onnx" } do
      local nodes = folder:json(("estimate '%s' --rules %s/mine.lua"):format(path, folder.path)).nodes
      for i, node in engine:open(path):estimate():nodes() do assert.same(node, nodes[i]) end
    end
  end)

  it("give a CSV row for each node", function()
    local out = folder:output(NET .. " --format csv")
    assert.matches("^name,op,domain,function,inputs,outputs,runs,time_ns,compute_ns,memory_ns,", out)
    assert.matches('\nhead/dense,MatMul,,,"f32[10,100] f32[100,10]","f32[10,10]",1,2840,2000,840,', out, 1, true)
  end)

  it("give a CSV row for each group", function()
    assert.matches("\nRelu,2,1800,200,1600,", folder:output(NET .. " --format csv --group op"))
  end)

  it("put warnings on standard error where the format has no place for them", function()
    assert.matches("--dim batch=N", folder:run("estimate net.onnx --format csv").err, 1, true)
  end)

  it("lay a trace's slices end to end, in microseconds", function()
    local slices = {}
    for _, event in ipairs(json.decode(folder:output(NET .. " --format trace")).traceEvents) do
      slices[#slices + 1] = event.ph == "X" and event or nil
    end
    assert.same({ 0, 1.3, 2.2, 5.04 }, pluck(slices, "ts"))
    assert.same({ 1.3, 0.9, 2.84, 0.9 }, pluck(slices, "dur"))
  end)

  it("make a page that refers to no other file", function()
    local page = folder:output(NET .. " --format html")
    assert.matches("default-src 'none'", page, 1, true)
    for _, link in ipairs { "https?:", "src=", "href=", "url%(", "@import" } do assert.no.matches(link, page) end
  end)

  it("give the same bytes on every run", function()
    for _, format in ipairs { "table", "json", "csv", "html", "trace" } do
      local arguments = "estimate net.onnx --format " .. format
      assert.equal(folder:output(arguments), folder:output(arguments))
    end
  end)

  describe("keep hostile names as text", function()
    local HOSTILE = "estimate hostile.onnx --device ten.lua "
    before_each(function() folder:chain("hostile.onnx", Folder.HOSTILE) end)

    local function is_plain(out)
      assert.no.matches("[\0-\9\11-\31\127]", out)
      assert.truthy(utf8.len(out))
    end

    it("in the table", function()
      local out = folder:output(HOSTILE .. "--verbose --group scope")
      is_plain(out)
      assert.matches("\n\\x1b[31mred\\x1b]0;title\\x07 ", out, 1, true)
      assert.matches("\ntwo\\x0alines", out, 1, true)
    end)

    it("in a diff, an explanation and a list of missing rules", function()
      folder:chain("odd.onnx", Folder.HOSTILE, "my:\27[2J")
      is_plain(folder:output("diff hostile.onnx odd.onnx"))
      is_plain(folder:output("explain odd.onnx t4"))
      is_plain(folder:output("rules --check odd.onnx"))
    end)

    it("in a message", function()
      folder:chain("red.onnx", { "\27[31mred" })
      folder:rules("broken.lua", 'rules:cost("Relu", function() error("no") end)')
      local err = folder:run("estimate red.onnx --rules broken.lua").err
      is_plain(err)
      assert.matches("[31mred", err, 1, true)
    end)

    it("in CSV", function()
      local out = folder:output(HOSTILE .. "--format csv")
      is_plain(out)
      assert.matches("\n'=1+1,Relu,", out, 1, true)
      assert.matches('\n"two\\x0alines,""quoted""",Relu,', out, 1, true)
    end)

    it("in JSON", function()
      local names = pluck(folder:json(HOSTILE).nodes, "name")
      assert.same({ table.unpack(Folder.HOSTILE, 1, 5) }, { table.unpack(names, 1, 5) })
    end)

    it("in a trace", function()
      local names = pluck(json.decode(folder:output(HOSTILE .. "--format trace")).traceEvents, "name")
      assert.equal(Folder.HOSTILE[1], names[2])
    end)

    it("in the page's source", function()
      local data = folder:output(HOSTILE .. "--format html"):match('type="application/json">(.-)</script>')
      assert.no.matches("<", data)
      assert.equal(Folder.HOSTILE[1], json.decode(data).nodes.name[1])
      assert.equal("{{script}}%1", json.decode(data).nodes.name[7])
    end)
  end)
end)
