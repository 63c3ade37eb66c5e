local Folder = require("spec.support.folder")
local samples = require("spec.read.support.samples")

local function graph_def(nodes) return nodes .. " versions { producer: 1000 }" end

describe("the notes on unknown sizes", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  -- The report, as one line.
  local function estimate(nodes, flags)
    folder:write("graph.pbtxt", graph_def(nodes))
    return (folder:output("estimate graph.pbtxt --fetch y --device ten.lua " .. (flags or "")):gsub("%s+", " "))
  end

  local OPEN = samples.placeholder("x", { -1, -1, 3 }) .. 'node { name: "y" op: "Relu" input: "x" }'
  local FED = ([[node { name: "it" op: "IteratorV2" } node { name: "next" op: "IteratorGetNext" input: "it" %s %s }
    node { name: "y" op: "Relu" input: "next" }]]):format(
    samples.attr("output_types", "list { type: DT_FLOAT }"),
    samples.attr("output_shapes", "list { shape { " .. samples.shape { -1, 3 } .. " } }"))

  it("give each unknown dim a name of its own", function()
    assert.matches("--input x=N1xN2x3", estimate(OPEN), 1, true)
  end)

  it("name the node where an unknown starts, and a flag that settles it", function()
    assert.matches("at next (IteratorGetNext), unless you give --input next:0=Nx3.", estimate(FED), 1, true)
    assert.not_matches("~", estimate(FED, "--input next:0=Nx3 --dim N=8"))
  end)

  it("say what was assumed", function()
    local nodes = samples.placeholder("x", { 40 }) .. 'node { name: "y" op: "Where" input: "x" }'
    assert.matches("y (Where) gives 40x1, unless you give --input y:0=Nx1.", estimate(nodes), 1, true)
  end)

  it("warn that the marked share does not bound the missing work", function()
    assert.matches("the real work may be many times the total", estimate(FED), 1, true)
  end)
end)
