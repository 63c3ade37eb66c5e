local Figures = require("opcost.report.nodes.figures")
local opcost = require("opcost")
local rows = require("opcost.report.nodes.rows")

local engine = opcost.new { device = { gigaops = 1, gb_per_sec = 1 }, rules = { "roofline" }, overlap = false }

-- A chain of layers on a row of 4 elements. Each is { scope, class, columns }: a product, or with no columns a Relu.
-- On the device above, a 4x4 product takes 32 ns to compute and 96 ns to move, and a Relu 4 ns and 32 ns.
local function model_of(layers)
  local graph = {
    inputs = { { name = "t0", dtype = "float32", shape = { 1, 4 } } },
    weights = {}, nodes = {}, outputs = { "t" .. #layers }, modules = { { scope = "", class = "Net" } },
  }
  local width = 4
  for i, layer in ipairs(layers) do
    local scope, class, columns = table.unpack(layer)
    local node = { op = "Relu", name = "n" .. i, inputs = { "t" .. i - 1 }, outputs = { "t" .. i }, scope = scope }
    if columns then
      table.insert(graph.weights, { name = "w" .. i, dtype = "float32", shape = { width, columns } })
      node.op, node.inputs[2], width = "MatMul", "w" .. i, columns
    end
    graph.nodes[i] = node
    if class then table.insert(graph.modules, { scope = scope, class = class }) end
  end
  return engine:graph(graph)
end

local function blocks(count, stem)
  local layers = {}
  for i = 0, count - 1 do
    table.insert(layers, { stem .. i .. ".fc", "torch.nn.Linear", 4 })
    table.insert(layers, { stem .. i, "Block" })
  end
  return layers
end

local function groups_of(layers, choice)
  local figures = Figures.of(model_of(layers):estimate())
  choice.sort = "schedule"
  return rows.groups(figures, figures:all(), choice)
end

local function folded(layers, depth)
  local names = {}
  for i, group in ipairs(groups_of(layers, { group = "scope", depth = depth, fold = true })) do
    names[i] = group.name .. " x" .. group.repeats
  end
  return names
end

-- The table's tree, with one space between its cells.
local function tree_of(layers, choice)
  local model, parts = model_of(layers), {}
  local out = { write = function(...) table.insert(parts, table.concat { ... }) end }
  choice.filter = {}
  require("opcost.report.estimate.table")(out, model:estimate(), { engine = engine, model = model, choice = choice })
  local lines = {}
  for line in table.concat(parts):match("\nModule [^\n]*\n(.-)\n\n"):gmatch("[^\n]+") do
    table.insert(lines, (line:gsub("  +", " ")))
  end
  return lines
end

describe("folded scopes", function()
  it("are one group for equal blocks, with their sums", function()
    local group = groups_of(blocks(3, "layers."), { group = "scope", depth = 2, fold = true })[1]
    assert.same({ "layers.*", "Block", 3 }, { group.name, group.class, group.repeats })
    assert.same({ 3 * 16, 3 * 16, 3 * (128 + 36) }, { group.macs, group.params, group.time_ns })
  end)

  it("fold what is inside the blocks too", function()
    assert.same({ "layers.*.fc x3", "layers.* x3" }, folded(blocks(3, "layers."), 3))
  end)

  it("keep a block of another size apart", function()
    local layers = { { "s.0", "Linear", 8 }, { "s.1", "Linear", 8 }, { "s.2", "Linear", 8 } }
    assert.same({ "s.0 x1", "s.1-2 x2" }, folded(layers, 2))
  end)

  it("keep blocks of different classes apart", function()
    assert.same({ "s.0 x1", "s.1 x1" }, folded({ { "s.0", "ReLU" }, { "s.1", "Threshold" } }, 2))
  end)

  it("take three of one name as a stack, but not two", function()
    assert.same({ "layer_* x3" }, folded(blocks(3, "layer_"), 1))
    assert.same({ "bn0 x1", "bn1 x1" }, folded(blocks(2, "bn"), 1))
  end)

  it("count ten and more in order", function()
    assert.same({ "h.* x12" }, folded(blocks(12, "h."), 2))
  end)

  it("leave the nodes with no scope at the top level", function()
    assert.same({ "a x1", "(top level) x1" }, folded({ { "a" }, {} }, 1))
  end)
end)

describe("groups by class", function()
  it("count each node with its innermost module", function()
    local layers = blocks(2, "layers.")
    table.insert(layers, {})
    local times = {}
    for _, group in ipairs(groups_of(layers, { group = "class" })) do times[group.name] = group.time_ns end
    assert.same({ Linear = 2 * 128, Block = 2 * 36, Net = 36 }, times)
  end)
end)

describe("the table's tree", function()
  local layers = blocks(2, "layers.")
  table.insert(layers, { "head", "Linear", 1 }) -- 8 ns to compute and 36 ns to move

  it("has time, FLOPs, parameters and memory, and is there by default where classes are known", function()
    assert.same({
      "(model) Net 372 ns 100.0% 80 36 144 B 68 B",
      "├ layers.* ×2 Block 328 ns 88.2% 72 32 128 B 64 B",
      "│ └ fc Linear 256 ns 68.8% 64 32 128 B 32 B",
      "└ head Linear 44 ns 11.8% 8 4 16 B 4 B",
    }, tree_of(layers, {}))
  end)

  it("stops at a depth, and lists each block on request", function()
    local names = {}
    for i, line in ipairs(tree_of(layers, { group = "scope", depth = 2, fold = false })) do
      names[i] = line:match("^[^%w(]*%S+")
    end
    assert.same({ "(model)", "├ layers", "│ ├ 0", "│ └ 1", "└ head" }, names)
  end)

  it("keeps the most expensive modules, and says how many it left out", function()
    local lines = tree_of(layers, { group = "scope", top = 3 })
    assert.matches("^ └ fc ", lines[3])
    assert.matches("^and 1 cheaper module;", lines[4])
  end)
end)

describe("a graph table", function()
  it("keeps its modules' classes", function()
    local again = engine:graph(model_of(blocks(1, "b")):graph())
    assert.same({ [""] = "Net", b0 = "Block", ["b0.fc"] = "Linear" }, again:estimate():modules())
  end)
end)
