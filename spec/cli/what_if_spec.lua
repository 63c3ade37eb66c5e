local Folder = require("spec.cli.support.folder")

-- Stands in for a shipped rewrite, and notes the parameters that it gets.
local ECHO = [[
local function run(graph, params)
  local words = {}
  for _, name in ipairs { %s } do
    local value = params[name]
    if type(value) == "table" then value = "[" .. table.concat(value, " ") .. "]" end
    words[#words + 1] = name .. "=" .. tostring(value)
  end
  graph:note(table.concat(words, " "))
end
return { params = { %s }, choices = { %s }, run = run }
]]

describe("--precision, --train and --parallel", function()
  local folder
  before_each(function()
    folder = Folder.new()
    folder:shell("mkdir -p mine/rewrites")
    folder:write("mine/rewrites/precision.lua", ECHO:format('"mode"', 'mode = "a"', 'mode = { "half", "full" }'))
    folder:write("mine/rewrites/training.lua", ECHO:format('"optimizer", "skip"', 'optimizer = "sgd", skip = {}', ""))
    folder:write("mine/rewrites/parallel.lua", ECHO:format('"tensor", "data"', "tensor = 1, data = 1", ""))
  end)
  after_each(function() folder:remove() end)

  local function run(command, options)
    return folder:shell(("OPCOST_PATH=mine opcost %s %s %s"):format(command, Folder.NET, options))
  end

  local function json_of(command, options)
    return require("opcost.json").decode(run(command, options .. " --format json").out)
  end

  it("name rewrites that a folder on OPCOST_PATH replaces", function()
    local report = json_of("estimate", "--precision half --train adamw --parallel data=8")
    assert.same({ "precision", "training", "parallel" }, report.rewrites)
    assert.equal("mode=half", report.rewrite_notes[1])
  end)

  it("take further parameters after a colon, and lists joined by +", function()
    local report = json_of("estimate", "--train adamw:skip=encoder+head")
    assert.equal("optimizer=adamw skip=[encoder head]", report.rewrite_notes[1])
  end)

  it("are one rewrite when repeated", function()
    local report = json_of("estimate", "--parallel tensor=2 --parallel data=4")
    assert.same({ "parallel" }, report.rewrites)
    assert.equal("tensor=2 data=4", report.rewrite_notes[1])
  end)

  it("list the choices after a misspelt one, in a sweep too", function()
    local message = "parameter 'mode' must be one of half, full, not 'halt' (did you mean 'half'?)"
    assert.matches(message, run("estimate", "--precision halt").err, 1, true)
    assert.equal("", run("sweep", "--precision full,halt").out)
  end)

  it("refuse a value with no name where it needs one", function()
    assert.matches("--parallel: expected a form such as tensor=4", run("estimate", "--parallel 4").err, 1, true)
  end)

  it("are replaced after --vs, or turned off", function()
    local compared = json_of("diff", "--precision half --train sgd --vs --precision full --train none")
    assert.same({ "precision", "training" }, compared.old.rewrites)
    assert.same({ "precision" }, compared.new.rewrites)
    assert.equal("mode=full", compared.new.rewrite_notes[1])
  end)

  it("are axes of a sweep", function()
    local points = json_of("sweep", "--precision half,full --parallel tensor=1..4:x2,data=8").points
    assert.equal(2 * 3, #points)
    assert.same({ precision = "full", tensor = 4, data = 8 }, points[6].rewrites)
    assert.matches("mode=full.*tensor=4 data=8", table.concat(points[6].rewrite_notes, " "))
  end)

  it("are columns of a sweep's CSV", function()
    assert.matches("device,rewrite:train,dim:batch,", run("sweep", "--train none,sgd --format csv").out, 1, true)
  end)
end)
