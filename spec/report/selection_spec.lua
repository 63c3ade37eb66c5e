local selection = require("opcost.report.nodes.selection")

describe("ranking", function()
  it("gives the head of a full sort for every length", function()
    local indices, keys = {}, {}
    for i = 1, 50 do indices[i], keys[i] = i, i * 37 % 11 end
    local all = selection.ranked(indices, keys)
    assert.same({ 8, 19, 30, 41, 5 }, { table.unpack(all, 1, 5) })
    for top = 1, 51 do
      assert.same({ table.unpack(all, 1, math.min(top, 50)) }, selection.ranked(indices, keys, top))
    end
  end)

  it("ranks nothing as nothing", function()
    assert.same({}, selection.ranked({}, {}, 10))
  end)
end)
