local Folder = require("spec.support.folder")

local NET = "estimate " .. Folder.NET

describe("the notes on what a user gave", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  local function with_weight_for(op)
    folder:rules("mine.lua", ("rules:elementwise { %s = 2 }"):format(op))
    return folder:output(NET .. " --rules mine.lua")
  end

  it("name a rule for a misspelt op", function()
    assert.matches("mine.lua:2: no node is a 'ReLU' (did you mean 'Relu'?)", with_weight_for("ReLU"), 1, true)
  end)

  it("pass over a real op that the model lacks", function()
    assert.not_matches("no node is", with_weight_for("Selu"))
  end)

  it("pass over an op of ATen, which has no shape rule", function()
    assert.not_matches("no node is", with_weight_for("relu_"))
  end)

  it("pass over the ops of a copy of the shipped rules", function()
    local script = "cp -r '%s/rules' copy && OPCOST_PATH=copy opcost estimate '%s/examples/resnet50.onnx' --train sgd"
    local root = require("lfs").currentdir()
    local result = folder:shell(script:format(root, root))
    assert.equal(0, result.status, result.err)
    assert.not_matches("no node is", result.out)
  end)

  it("name a device's misspelt parameter", function()
    folder:write("card.lua", 'return { extends = "ten.lua", params = { lookup_scal = 2 } }')
    assert.matches("card.lua: the rules have no parameter 'lookup_scal' (did you mean 'lookup_scale'?)",
      folder:output(NET .. " --device card.lua"), 1, true)
  end)

  for advice, op in pairs {
    ["mlir_module()"] = '"tf.XlaCallModule"(%x) : (!m) -> !m',
    ["experimental_get_compiler_ir"] = '"tf.PartitionedCall"(%x) {f = @same, _XlaMustCompile = true} : (!m) -> !m',
    ["This program is sharded"] = 'sdy.sharding_constraint %x <mesh<["a"=2]>, [{"a"}]> : !m',
  } do
    it("on what XLA has yet to do say: " .. advice, function()
      folder:write("xla.mlir", ([[
        !m = tensor<4xf32>
        func.func private @same(%%x: !m) -> !m { return %%x : !m }
        func.func @main(%%x: !m) -> !m {
          %%0 = %s
          return %%0 : !m
        }]]):format(op))
      assert.matches(advice, folder:output("estimate xla.mlir"), 1, true)
    end)
  end

  it("say when an op record lacks its dialect", function()
    folder:write("op.jsonl", '{"op": "BiasAdd"}')
    assert.matches('"dialect":%s"tensorflow"', folder:output("ops op.jsonl"))
  end)

  it("are in a diff too, with their side", function()
    folder:rules("mine.lua", "rules:elementwise { ReLU = 2 }")
    local out = folder:output("diff net.onnx --device ten.lua --vs --rules mine.lua")
    assert.matches("\nUnknown input dims count as 1.*\nNew: mine.lua:2: no node is a 'ReLU'", out)
  end)

  it("are in a sweep too", function()
    assert.matches("Settle them with %-%-dim batch=N", folder:output("sweep net.onnx --device ten.lua"))
  end)

  it("name a set that a later one hides", function()
    folder:write("mine.lua", 'return require("opcost.rules").new { extends = "roofline" }')
    assert.matches("No cost comes from grappler: roofline lies above and stands alone",
      folder:output(NET .. " --rules grappler --rules mine.lua"))
  end)
end)
