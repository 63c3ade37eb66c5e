local helper = require("spec.rules.shapes.helper")

local elements = helper("elements")

local BATCH, UNKNOWN = { dim = -2 }, { dim = -1 }

describe("elements", function()
  it("know that a dim is not -1", function() assert.equal(0, elements.equal(BATCH, -1)) end)
  it("do not know that of any unknown number", function() assert.same(UNKNOWN, elements.equal(UNKNOWN, -1)) end)
  it("do not take two unknowns as equal", function() assert.same(UNKNOWN, elements.equal(UNKNOWN, UNKNOWN)) end)
  it("keep a variable through a product with 1", function() assert.same(BATCH, elements.multiply(1, BATCH)) end)
  it("know a false conjunction from one side", function() assert.equal(0, elements.logical_and(UNKNOWN, 0)) end)
  it("give up on a product that wraps", function() assert.same(UNKNOWN, elements.multiply(1 << 40, 1 << 40)) end)
  it("give up on a division by zero", function() assert.same(UNKNOWN, elements.divide(1, 0)) end)
  it("give up on a cast that does not fit", function() assert.same(UNKNOWN, elements.cast(300, "uint8")) end)
  it("round to float32 in a cast", function() assert.equal(2 ^ 24, elements.cast((1 << 24) + 1, "float32")) end)
end)
