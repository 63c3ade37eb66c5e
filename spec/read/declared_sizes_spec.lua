-- Sizes that an ONNX file or a profile states, where they need not hold for every run.
local Folder = require("spec.support.folder")
local files = require("spec.read.support.files")
local json = require("opcost.json")
local samples = require("spec.read.support.samples")
require("opcost.spec") -- for its assertions

local ROW_MACS = 3 * 5
local PRODUCT = [[node { op_type: "MatMul" name: "product" input: ["rows", "w"] output: "y" } output { name: "y" }
  initializer { name: "w" data_type: 1 dims: [3, 5] }]]

local function read(graph) return files.read(files.encode("ModelProto", samples.onnx(graph .. PRODUCT))) end
local function totals(model) return model:estimate():summary().totals end

-- Compress keeps some rows of `all`.
local function compressing(all_rows, declared_rows)
  local graph = [[node { op_type: "Compress" name: "keep" input: ["all", "mask"] output: "rows"
    attribute { name: "axis" type: INT i: 0 } }]]
    .. samples.value("input", "all", { all_rows, 3 }) .. samples.value("input", "mask", { all_rows })
  if declared_rows then graph = graph .. samples.value("value_info", "rows", { declared_rows, 3 }) end
  return read(graph)
end

describe("The declared size of a result that depends on data", function()
  it("counts, but as a guess", function()
    local summary = compressing(100, 4):estimate():summary()
    assert.costs({ macs = 4 * ROW_MACS, inaccurate = true }, summary.totals)
    assert.same({ -1, 5 }, summary.outputs[1].shape)
  end)

  it("is a guess for any op, such as a slice with a bound from data", function()
    local model = read([[node { op_type: "Slice" input: ["x", "start", "stop"] output: "rows" }
      initializer { name: "start" data_type: 7 dims: 1 int64_data: 0 }
      input { name: "stop" type { tensor_type { elem_type: 7 shape { dim { dim_value: 1 } } } } }]]
      .. samples.value("value_info", "rows", { 2, 3 }))
    assert.costs({ macs = 2 * ROW_MACS, inaccurate = true }, totals(model))
  end)

  it("is exact once its name is bound", function()
    local model = compressing(100, "u0")
    model:bind_dim("u0", 30)
    assert.costs({ macs = 30 * ROW_MACS, inaccurate = false }, totals(model))
  end)
end)

describe("An input's dim that is stored as 0", function()
  it("is open", function()
    local summary = read(samples.value("input", "rows", { 0, 3 })):estimate():summary()
    assert.costs({ macs = ROW_MACS, inaccurate = true }, summary.totals)
    assert.same({ { input = "rows", axis = 0 } }, summary.unbound_dims)
  end)

  it("may still be set to 0", function()
    local model = read(samples.value("input", "rows", { 0, 3 }))
    model:set_input("rows", { 0, 3 })
    assert.costs({ macs = 0, inaccurate = false }, totals(model))
  end)
end)

describe("The shapes in a profile", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  -- A run in which Compress kept 37 of 100 rows.
  local function profiled(model)
    local args = {
      op_name = "Compress", node_index = "0",
      input_type_shape = { { float = { 100, 3 } }, { float = { 100 } } }, output_type_shape = { { float = { 37, 3 } } },
    }
    folder:write("run.json", json.encode { { cat = "Node", ts = 0, dur = 1, name = "keep_kernel_time", args = args } })
    model:estimate()
    model:measure(folder.path .. "/run.json")
    return totals(model)
  end

  it("settle a size that depends on data", function()
    assert.costs({ macs = 37 * ROW_MACS, inaccurate = false }, profiled(compressing(100, 4)))
  end)

  it("settle an unbound dim of an input", function()
    assert.costs({ macs = 37 * ROW_MACS, inaccurate = false }, profiled(compressing("n")))
  end)

  it("settle nothing for inputs of other sizes", function()
    local model = compressing("n")
    model:bind_dim("n", 50)
    assert.costs({ macs = 50 * ROW_MACS, inaccurate = true }, profiled(model))
  end)

  it("give way to the caller's", function()
    local model = compressing(100)
    model:set_input("rows", { 20, 3 })
    assert.equal(20 * ROW_MACS, profiled(model).macs)
  end)
end)
