local opcost = require("opcost")
local Folder = require("spec.support.folder")

-- As TensorFlow 2 writes a model: the signature calls the real function, and checkpoint code stands beside them.
local MODEL = [[
!x = tensor<2x3xf32>
!w = tensor<3x5xf32>
!y = tensor<2x5xf32>
func.func @main(%x: !x, %w: !w) -> !y {
  %0 = tf_executor.graph {
    %1, %c1 = tf_executor.island wraps "tf.Tanh"(%x) : (!x) -> !x
    %2, %c2 = tf_executor.island wraps "tf.StatefulPartitionedCall"(%1, %w) {f = @dense} : (!x, !w) -> !y
    tf_executor.fetch %2 : !y
  }
  func.return %0 : !y
}
func.func private @dense(%x: !x, %w: !w) -> !y {
  %0 = "tf.MatMul"(%x, %w) : (!x, !w) -> !y
  func.return %0 : !y
}
func.func private @save(%w: !w) -> !w {
  %0 = "tf.Identity"(%w) : (!w) -> !w
  func.return %0 : !w
}]]

local function estimate(...)
  local engine = opcost.new { device = { gigaops = 1, gb_per_sec = 1 }, rules = { ... } }
  return engine:read(MODEL, { name = "m.mlir" }):estimate()
end

describe("inline", function()
  it("gives grappler the work within calls, with nothing marked", function()
    local summary = estimate("grappler", "inline"):summary()
    assert.same({ 2 * 3 * 5, false }, { summary.totals.macs, summary.totals.inaccurate })
    assert.is_nil(summary.unentered_nodes)
  end)

  it("gives tfrt the ops that the signature runs, and no others", function()
    local tanh, product = 1 + 6, 1 + 6 + 15
    assert.equal(tanh + product, estimate("tfrt", "inline"):summary().totals.cost)
  end)

  it("starts a body's node when the caller's operands are ready", function()
    local by_op = {}
    for _, node in estimate("grappler", "inline"):nodes() do by_op[node.op] = node end
    assert.equal(by_op.Tanh.start_ns + by_op.Tanh.time_ns, by_op.MatMul.start_ns)
  end)

  for _, set in ipairs { "grappler", "tfrt" } do
    it("is offered by a note under " .. set, function()
      local folder = Folder.new()
      finally(function() folder:remove() end)
      folder:write("m.mlir", MODEL)
      assert.equal(1, estimate(set):summary().unentered_nodes)
      assert.matches("Add%s+%-%-rules%s+inline", folder:shell("opcost estimate m.mlir --rules " .. set).out)
    end)
  end
end)
