local helper = require("spec.rules.shapes.helper")
local reshapes = require("shapes.reshapes")

local shapes = helper("shapes")

local BATCH, LENGTH = -2, -3

describe("a reshape", function()
  it("cancels the variables that both shapes have", function()
    local target = { { dim = BATCH }, { dim = LENGTH }, -1, 4 }
    assert.same({ BATCH, LENGTH, 3, 4 }, reshapes.to({ BATCH, LENGTH, 12 }, target))
  end)

  it("gives a -1 the one variable that is left", function()
    assert.same({ BATCH, 12 }, reshapes.to({ BATCH, 3, 4 }, { -1, 12 }))
  end)

  it("does not give it a multiple of a variable", function()
    assert.same({ -1, 4 }, reshapes.to({ BATCH, 3, 4 }, { -1, 4 }))
  end)

  it("does not cancel two unrelated unknowns", function()
    assert.same({ -1, -1 }, reshapes.to({ -1, 6 }, { { dim = -1 }, -1 }))
  end)

  it("works out its one unknown element", function()
    assert.same({ 2, 3 }, reshapes.to({ 6 }, { 2, { dim = -1 } }))
  end)
end)

describe("a broadcast", function()
  it("keeps a variable against 1 and against itself", function()
    assert.same({ BATCH, LENGTH }, shapes.broadcast({ BATCH, LENGTH }, { 1, LENGTH }))
  end)

  it("picks neither of two variables, since either may be 1", function()
    assert.same({ -1 }, shapes.broadcast({ BATCH }, { LENGTH }))
  end)
end)
