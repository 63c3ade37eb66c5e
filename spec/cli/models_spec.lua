local Folder = require("spec.support.folder")

local NET = "estimate " .. Folder.NET

describe("a command's model", function()
  local folder
  before_each(function()
    folder = Folder.new()
    local nodes = { { "r", "Relu", { "x" }, "y" } }
    folder:model("open.onnx", { inputs = { "x: f32[?,100]" }, nodes = nodes, outputs = { "y" } })
  end)
  after_each(function() folder:remove() end)

  it("may come from standard input", function()
    assert.equal(5940, folder:json("estimate - --device ten.lua --dim batch=10 <net.onnx").totals.time_ns)
  end)

  it("is costed by roofline if it is of records that each bring a device", function()
    local x = '{"dtype": "float32", "shape": [1000]}'
    local record = '{"op": "Mul", "inputs": [%s, %s], "outputs": [%s], "device": {"gigaops": 10, "gb_per_sec": 10}}'
    folder:write("op.jsonl", record:format(x, x, x))
    assert.equal(1300, folder:json("ops op.jsonl").totals.time_ns)
  end)

  it("may run on a device whose file has any name", function()
    folder:write("card", folder:read("ten.lua"))
    assert.equal(5940, folder:json(NET .. " --device card").totals.time_ns)
  end)

  it("takes a name for a dim that has none, so that it can be swept", function()
    local points = folder:json("sweep open.onnx --device ten.lua --input x=max_n,100 --dim max_n=1,3").points
    assert.same({ 90, 270 }, Folder.pluck(Folder.pluck(points, "totals"), "time_ns"))
  end)

  it("needs a size for such a name", function()
    local result = folder:run("estimate open.onnx --input x=Nx100")
    assert.equal(2, result.status)
    assert.matches("put a size in place of N, or add --dim N=SIZE", result.err, 1, true)
  end)

  it("need not have a dim that the other side of a diff has", function()
    assert.equal(5940, folder:json("diff open.onnx " .. Folder.NET).new.totals.time_ns)
    assert.equal(1, folder:run("diff open.onnx " .. Folder.NET .. " --dim neither=1").status)
  end)

  it("takes measurements from several files", function()
    folder:write("a.csv", "name,time_ns\nside,1\n")
    folder:write("b.csv", "name,time_ns\nblock/relu,2\n")
    assert.equal(5940 - 1800 + 3, folder:json(NET .. " --measured a.csv --measured b.csv").totals.time_ns)
  end)

  it("is never written over, nor is any other input", function()
    folder:write("a.csv", "name,time_ns\nside,1\n")
    for _, name in ipairs { "net.onnx", "ten.lua", "a.csv" } do
      local before = folder:read(name)
      local result = folder:run(NET .. " --measured a.csv -o ./" .. name)
      assert.same({ 2, before }, { result.status, folder:read(name) })
    end
  end)

  it("may reach diff through a pipe, and so may a saved report", function()
    folder:output(NET .. " -o saved.json")
    local saved = folder:shell("cat saved.json | opcost diff - " .. Folder.NET)
    assert.matches("\nTime +5.94 µs +5.94 µs +same\n", saved.out)
    local model = folder:shell("cat net.onnx | opcost diff /dev/stdin --device ten.lua --vs --dim batch=10")
    assert.matches("\nTime +%S+ %S+ +5.94 µs", model.out)
  end)

  it("is told from a saved report and from a profile", function()
    folder:output(NET .. " -o saved.json")
    folder:write("profile.json", '[{"cat": "Node", "ph": "X", "name": "a_kernel_time", "dur": 1}]')
    assert.matches("saved.json: a saved report", folder:run("estimate saved.json").err)
    assert.matches("profile.json: a profile", folder:run("estimate profile.json").err)
  end)

  it("cannot be changed once it is a saved report", function()
    folder:output(NET .. " -o saved.json")
    assert.matches("both sides are saved reports", folder:run("diff saved.json saved.json --device h200").err)
  end)
end)
