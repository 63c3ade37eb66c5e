local Folder = require("spec.support.folder")
local Session = require("opcost.cli.session")
local json = require("opcost.json")
local system = require("opcost.system")

describe("a session", function()
  local folder, session, device
  local parallel = system.parallel
  setup(function() folder = Folder.new() end)
  teardown(function()
    folder:remove()
    system.parallel = parallel
  end)
  before_each(function()
    session = Session.new()
    session:call("hold", "net", folder:read("net.onnx"))
    device = "--device=" .. folder.path .. "/ten.lua"
  end)

  local function decoded(...)
    local status, text = session:call(...)
    assert.equal(0, status, text)
    return json.decode(text)
  end

  it("estimates a model that is in memory, and then groups it", function()
    assert.equal(5940, decoded("estimate", "net", device, "--dim=batch=10").totals.time_ns)
    assert.same({ 2840, 1800, 1300 }, Folder.pluck(decoded("groups", "--group=op"), "time_ns"))
  end)

  it("runs a command once and writes its result in any format", function()
    decoded("run", "sweep", "net", device, "--dim=batch=1,10,20")
    assert.equal(5940, decoded("write", "--format=json").points[2].totals.time_ns)
    assert.matches("^net: 3 points", select(2, session:call("write", "--format=table")))
  end)

  it("does not save a result over a file that it came from", function()
    local model, card = folder.path .. "/net.onnx", folder.path .. "/ten.lua"
    local function refusal(method, path) return { session:call(method, "--output=" .. path) } end
    local function refused(path) return { 2, path .. " is an input of this command; write to another file" } end
    decoded("estimate", model, device)
    assert.same(refused(model), refusal("write_report", model))
    decoded("run", "sweep", model, device, "--dim=batch=1,2")
    assert.same(refused(card), refusal("write", card))
  end)

  it("says how each of a command's options is given", function()
    local kinds = decoded("options", "estimate")
    assert.same({ "once", "repeated", "flag" }, { kinds["--device"], kinds["--dim"], kinds["--marked"] })
  end)

  it("returns the command's exit status with an error", function()
    local status, message = session:call("estimate", "net", "--top=0")
    assert.same({ 2, "--top: expected a whole number above 0, got '0'" }, { status, message })
    assert.equal(1, (session:call("estimate", "net", "--device=h1000")))
  end)
end)
