local helper = require("spec.rules.shapes.helper")

local loops = helper("loops")
local tensors = helper("tensors")

local function counter(number) return { { dtype = "int64", shape = {}, value = number and { number } } } end

-- The trips of `for (i = start; goes_on(i); i = advance(i))`, and how often the body was inferred to find them.
local function count(start, goes_on, advance, limit)
  local steps = 0
  local loop = {
    initial = counter(start),
    step = function(state)
      local i = tensors.number(state[1])
      steps = steps + 1
      return counter(i and advance(i))
    end,
    test = function(state)
      local i = tensors.number(state[1])
      return i and goes_on(i)
    end,
  }
  return loops.count(loop, loops.settle(loop.initial, loop.step), limit), steps
end

local function below(bound) return function(i) return i < bound end end
local function plus(stride) return function(i) return i + stride end end

describe("a loop's trip count", function()
  it("is 0 where the condition fails at once", function() assert.equal(0, (count(5, below(5), plus(1)))) end)
  it("rounds up over a stride", function() assert.equal(334, (count(0, below(1000), plus(3)))) end)
  it("stops at the limit", function() assert.equal(500, (count(0, below(1000), plus(1), 500))) end)
  it("is unknown where the start is", function() assert.is_nil((count(nil, below(9), plus(1)))) end)
  it("is unknown for a loop that never ends", function() assert.is_nil((count(0, below(9), plus(-1)))) end)

  it("is found without running every trip", function()
    local trips, steps = count(0, below(1000000000), plus(1))
    assert.equal(1000000000, trips)
    assert.is_true(steps < 10)
  end)

  it("follows a counter that doubles", function()
    assert.equal(10, (count(1, below(1024), function(i) return 2 * i end)))
  end)

  it("follows a counter whose stride changes", function()
    assert.equal(10 + 9, (count(0, below(100), function(i) return i + (i < 10 and 1 or 10) end)))
  end)

  it("follows a test for equality", function()
    assert.equal(11, (count(0, function(i) return i ~= 11 end, plus(1))))
  end)
end)

describe("a loop's settled state", function()
  it("forgets a dim that only changes on a later trip", function()
    local function shift(state) return { state[2], { dtype = "float32", shape = { 9, 4 } } } end
    local x = { dtype = "float32", shape = { 2, 4 } }
    assert.same({ -1, 4 }, loops.settle({ x, x }, shift)[1].shape)
  end)
end)
