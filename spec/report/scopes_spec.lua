local scopes = require("opcost.report.nodes.scopes")

describe("a node's scope", function()
  it("is cut at its dots", function()
    assert.equal("encoder.layer", scopes.cut("node_linear_3", "encoder.layer.0.query", 2))
  end)

  it("is cut at its slashes, if it has any", function()
    assert.equal("net/block.1", scopes.cut("add", "net/block.1/dense", 2))
  end)

  it("is whole at a depth past its end", function()
    assert.equal("encoder.layer", scopes.cut("add", "encoder.layer", 5))
  end)

  it("counts for more than an unrelated path in the name", function()
    assert.equal("decoder", scopes.cut("call/add", "decoder.head", 1))
  end)

  it("is cut as the name's path is, where that holds it", function()
    assert.equal("layer1/layer1.0", scopes.cut("/layer1/layer1.0/conv1/Conv", "layer1.0.conv1", 2))
    assert.equal("call", scopes.cut("call/block/add", "block", 1))
  end)

  it("is the top level for a node with neither", function()
    assert.equal("(top level)", scopes.cut("add", nil, 1))
  end)
end)
