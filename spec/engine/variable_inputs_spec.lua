local Folder = require("spec.support.folder")

-- As tf.mlir.experimental.convert_function prints a tf.function: its variables are handles that say nothing.
local MODEL = [[
!handle = tensor<*x!tf_type.resource>
func.func @model(%x: tensor<8x64xf32> {tf._user_specified_name = "x"},
    %w: !handle {tf._user_specified_name = "resource"}, %table: !handle {tf._user_specified_name = "resource"})
    -> (tensor<*xf32>, tensor<i64>) {
  %0 = "tf.StatefulPartitionedCall"(%x, %w) {f = @dense} : (tensor<8x64xf32>, !handle) -> tensor<*xf32>
  %1 = "tf.LookupTableSizeV2"(%table) : (!handle) -> tensor<i64>
  return %0, %1 : tensor<*xf32>, tensor<i64>
}
func.func private @dense(%x: tensor<*xf32>, %w: !handle) -> tensor<*xf32> {
  %0 = "tf.ReadVariableOp"(%w) : (!handle) -> tensor<*xf32>
  %1 = "tf.MatMul"(%x, %0) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}]]

describe("A variable that a model takes as a handle", function()
  local folder
  before_each(function()
    folder = Folder.new()
    folder:write("m.mlir", MODEL)
  end)
  after_each(function() folder:remove() end)

  it("is reported if it has no shape, unlike the handle of a table", function()
    assert.same({ { input = "%w" } }, folder:json("estimate m.mlir").unbound_dims)
    assert.matches("no shape for 1 variable.*%-%-input%s+'?%%w=SHAPE", folder:output("estimate m.mlir"))
  end)

  for _, type in ipairs { "tensor<*x!tf_type.resource>", "tensor<!tf_type.resource<tensor<?x?xf32>>>" } do
    it("takes its shape from --input and is a parameter, as a " .. type, function()
      folder:write("m.mlir", (MODEL:gsub("tensor<%*x!tf_type.resource>", type)))
      local report = folder:json("estimate m.mlir --input %w=64x32")
      local totals = report.totals
      assert.same({ 8 * 64 * 32, 64 * 32, 64 * 32 * 4 }, { totals.macs, totals.params, totals.param_bytes })
      assert.same({}, report.unbound_dims)
    end)
  end

  it("gives its shape to tfrt's costs too", function()
    local report = folder:json("estimate m.mlir --rules tfrt --input %w=64x32")
    local costs = {}
    for _, node in ipairs(report.nodes) do costs[node.op] = node.cost end
    assert.equal(1 + 8 * 64 + 64 * 32, costs.MatMul)
  end)

  it("takes its shape from --input if a VarHandleOp makes it, too", function()
    local made = MODEL:gsub("%%w: !handle {.-}, ", "", 1)
      :gsub("  %%0 =", '%%w = "tf.VarHandleOp"() : () -> !handle\n%0', 1)
    folder:write("m.mlir", (made:gsub("tensor<%*x!tf_type.resource>", "tensor<!tf_type.resource<tensor<*xf32>>>")))
    assert.matches("the variable's shape is not given", folder:output("estimate m.mlir --format json"), 1, true)
    local totals = folder:json("estimate m.mlir --input %w=64x32").totals
    assert.same({ 8 * 64 * 32, 64 * 32, 64 * 32 * 4 }, { totals.macs, totals.params, totals.param_bytes })
  end)

  it("does not go by a Python name that another has too", function()
    assert.matches("no input 'resource'", folder:run("estimate m.mlir --input resource=64x32").err)
  end)
end)
