local Folder = require("spec.support.folder")
local steps_of = require("opcost.cli.commands.generate.steps")

-- Each graph applies a Relu to every input: 0.9 ns an element on ten.lua, so 9 ns for each token of a row.
local function graph(...)
  local inputs, nodes, outputs = { ... }, {}, {}
  for i, input in ipairs(inputs) do
    local name = input:match("^[%w_]+")
    outputs[i] = name .. "_out"
    nodes[i] = { name .. "_relu", "Relu", { name }, outputs[i] }
  end
  return { inputs = inputs, nodes = nodes, outputs = outputs }
end

describe("opcost generate", function()
  local folder
  before_each(function()
    folder = Folder.new()
    folder:model("prefill.onnx", graph("x: f32[b,s,10]"))
    folder:model("step.onnx", graph("x: f32[rows,1,10]", "keys: f32[rows,2,t,5]"))
  end)
  after_each(function() folder:remove() end)

  local function generation(arguments) return folder:json("generate --device ten.lua " .. arguments) end

  it("gives the time of the first token, of each later one, and tokens a second", function()
    local result = generation("prefill.onnx step.onnx --prompt 10 --tokens 4 --batch 2")
    assert.equal(2 * 10 * 9, result.first_token_ns)
    assert.same({ 10, 11, 12 }, Folder.pluck(result.steps, "cached"))
    assert.equal(2 * (1 + 11) * 9, result.later_token_ns)
    assert.equal(180 + 3 * 216, result.totals.time_ns)
    assert.near(8 / 828e-9, result.tokens_per_second, 1e-3)
    assert.is_true(result.fits)
  end)

  it("adds up a long generation from a few of its steps", function()
    local result = generation("prefill.onnx step.onnx --prompt 1 --tokens 10001")
    assert.is_true(#result.steps < 40)
    assert.equal(9 + 9 * (10000 + 10000 * 10001 // 2), result.totals.time_ns)
    assert.is_false(result.fits)
  end)

  it("says which graph a note is about", function()
    local nodes = { { "odd", "my:Odd", { "x" }, "y" } }
    folder:model("odd.onnx", { inputs = { "x: f32[b,1,10]" }, nodes = nodes, outputs = { "y" } })
    assert.matches("\nSteps: No cost rule for my:Odd", folder:output("generate prefill.onnx odd.onnx --device ten.lua"))
  end)

  it("covers every step once, whatever their number", function()
    for count = 1, 300 do
      local covered, sum = 0, 0
      for _, step in ipairs(steps_of(1, count)) do
        covered, sum = covered + step.count, sum + step.count * step.cached
      end
      assert.same({ count, count * (count + 1) // 2 }, { covered, sum })
    end
  end)

  it("takes one graph for both, with a mask over the cached and the new tokens", function()
    folder:model("both.onnx", graph("x: f32[b,s,10]", "mask: f32[b,all]", "keys: f32[b,2,t,5]"))
    local result = generation("both.onnx --prompt 9 --tokens 2 --batch 10")
    assert.equal(9 * (90 + 9), result.first_token_ns)
    assert.equal(9 * (10 + 10 + 90), result.later_token_ns)
    assert.matches("the cache's length is t; the count of cached and new tokens is all", result.notes[1])
  end)

  it("sizes dims that have no name", function()
    folder:model("step.onnx", graph("x: f32[?,1,10]", "keys: f32[?,2,?,5]"))
    assert.equal(2 * 11 * 9, generation("prefill.onnx step.onnx --prompt 10 --tokens 2 --batch 2").later_token_ns)
  end)

  it("leaves a dim to --dim, and says that the cache does not grow", function()
    local result = generation("prefill.onnx step.onnx --dim t=99 --dim rows=2 --prompt 10")
    assert.same({ 2, 2 * 100 * 9 }, { result.batch, result.later_token_ns })
    assert.matches("step.onnx has no cache of open length", table.concat(result.notes))
  end)

  it("reads the whole sequence again where the graph takes no cache", function()
    local result = generation("prefill.onnx --prompt 10 --tokens 4")
    assert.equal(12 * 9, result.later_token_ns)
    assert.matches("prefill.onnx takes no cache", table.concat(result.notes))
  end)

  it("takes the sizes that a file fixes, and refuses others", function()
    folder:model("prefill.onnx", graph("x: f32[3,20,10]"))
    local result = generation("prefill.onnx step.onnx")
    assert.same({ 3, 20 }, { result.batch, result.prompt })
    assert.matches("prefill.onnx: x has a length of 20, where 8 is needed",
      folder:run("generate prefill.onnx step.onnx --prompt 8").err)
  end)

  it("asks for a prefill graph beside a step graph", function()
    assert.matches("give a prefill graph and a step graph", folder:run("generate step.onnx").err)
  end)

  it("marks its figures where a graph has a guess", function()
    folder:model("step.onnx", {
      inputs = { "x: f32[b,1,10]" }, nodes = { { "n", "my:Op", { "x" }, "y" } }, outputs = { "y" },
    })
    local text = folder:output("generate prefill.onnx step.onnx --device ten.lua")
    assert.matches("First token +%d.*\nEach later token +~.*\nTokens a second +~", text)
  end)

  it("writes a CSV row for the prefill and each step", function()
    assert.matches("^phase,cached,count,time_ns,[^\n]*\nprefill,0,1,90,[^\n]*\nstep,10,1,99,[^\n]*\n$",
      folder:output("generate prefill.onnx step.onnx --device ten.lua --prompt 10 --tokens 2 --format csv"))
  end)
end)
