local kit = require("spec.engine.kit")
local lists = require("opcost.lists")
local spec = require("opcost.spec")

local TENSOR = 400 -- bytes of `x`, and of each result

local function chain() return kit.body({ x = "f32[100]" }, { "a = Relu(x)", "b = Relu(a)", "y = Relu(b)" }, { "y" }) end

local function grouping()
  local rules = require("opcost.rules").new { extends = "roofline" }
  rules:fuse_region { grouped = true }
  return rules
end

local function group_first_two(graph)
  local a, b = table.unpack(graph:nodes())
  graph:group(b, { a })
end

local function column(report, field) return lists.pluck(report.nodes, field) end

describe("a rewrite's group", function()
  it("is one kernel, timed on its leader, under a rule for groups", function()
    local report = spec.rules(grouping()):rewrite(group_first_two, chain())
    assert.same({ "b" }, column(report, "fused_into"))
    assert.same({ 0, TENSOR, TENSOR }, column(report, "read_bytes"))
  end)

  it("changes nothing without such a rule", function()
    assert.same({}, column(spec.rules("roofline"):rewrite(group_first_two, chain()), "fused_into"))
  end)

  it("leaves out work that has no family", function()
    local rules = grouping()
    rules:cost("Relu", function() return { ops = 1 } end)
    assert.same({}, column(spec.rules(rules):rewrite(group_first_two, chain()), "fused_into"))
  end)

  it("cannot be grown", function()
    local rules = require("opcost.rules").new {}
    rules:fuse_region { grouped = true, grow = { "view" } }
    assert.error_matches(function() spec.rules(rules):graph(chain()) end, "is not grown")
  end)
end)

describe("a rewrite's hints", function()
  it("add up, and tell equal ops apart", function()
    local rules = require("opcost.rules").new { extends = "roofline" }
    rules:cost("Relu", function(op) return { ops = op.hints and op.hints.rows * op.hints.columns } end)
    local report = spec.rules(rules):rewrite(function(graph)
      graph:hint(graph:nodes()[2], { rows = 2 })
      graph:hint(graph:nodes()[2], { columns = 3 })
    end, chain())
    assert.same({ 0, 6, 0 }, column(report, "ops"))
  end)
end)
