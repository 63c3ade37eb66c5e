local helper = require("spec.rules.shapes.helper")

local dims = helper("dims")

describe("dims", function()
  it("pass a variable through a sum with 0 and a product with 1", function()
    assert.same({ -2, -2 }, { dims.add(0, -2), dims.multiply(-2, 1) })
  end)

  it("make any other use of a variable a new unknown", function()
    assert.same({ -1, -1, -1 }, { dims.add(1, -2), dims.multiply(-2, 2), dims.ceil_divide(-2, 2) })
  end)

  it("know a product with 0", function() assert.equal(0, dims.product { -2, 0, 5 }) end)

  it("refuse a sum beyond 64 bits", function()
    assert.error_matches(function() dims.add(math.maxinteger, 1) end, "overflows 64 bits")
  end)

  it("refuse a product beyond 64 bits", function()
    assert.error_matches(function() dims.multiply(1 << 32, 1 << 31) end, "overflows 64 bits")
  end)

  it("round up the largest dim without wrapping", function()
    assert.equal(1 << 62, dims.ceil_divide(math.maxinteger, 2))
  end)
end)
