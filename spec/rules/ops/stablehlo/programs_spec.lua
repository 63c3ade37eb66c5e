-- What holds of whole StableHLO programs, and of the geometries that their ops give.
local kit = require("spec.rules.ops.stablehlo.kit")
local new_rules = require("opcost.rules").new
local spec = require("opcost.spec")

local roofline = spec.rules("roofline")

local function totals(model) return model:estimate():summary().totals end

describe("A scaled product in StableHLO", function()
  local LAYER = [[
    !y = tensor<64x256xf32>
    func.func @main(%x: tensor<64x128xf32>, %w: tensor<128x256xf32>, %scale: tensor<256xf32>) -> !y {
      %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<64x128xf32>, tensor<128x256xf32>) -> !y
      %1 = stablehlo.broadcast_in_dim %scale, dims = [1] : (tensor<256xf32>) -> tensor<1x256xf32>
      %2 = stablehlo.broadcast_in_dim %1, dims = [0, 1] : (tensor<1x256xf32>) -> !y
      %3 = stablehlo.multiply %0, %2 : !y
      %zero = stablehlo.constant dense<0.0> : tensor<f32>
      %4 = stablehlo.broadcast_in_dim %zero, dims = [] : (tensor<f32>) -> !y
      %5 = stablehlo.maximum %3, %4 : !y
      return %5 : !y
    }]]

  local IN_ONNX = {
    inputs = { "x: f32[64,128]", "w: f32[128,256]", "scale: f32[256]", "zero: f32[]" },
    nodes = {
      { op = "MatMul", inputs = { "x", "w" }, outputs = { "product" } },
      { op = "Mul", inputs = { "product", "scale" }, outputs = { "scaled" } },
      { op = "Max", inputs = { "scaled", "zero" }, outputs = { "y" } },
    },
    outputs = { "y" },
  }

  for name, rules in pairs { roofline = roofline, gpu = spec.rules("gpu", { device = "h100" }) } do
    it(("costs what it does in ONNX under %s, though its broadcasts are spelt out"):format(name), function()
      local onnx, own = rules:graph(IN_ONNX).totals, totals(rules.engine:read(LAYER))
      assert.costs({ ops = onnx.ops, read_bytes = onnx.read_bytes, written_bytes = onnx.written_bytes }, own)
      assert.near(onnx.time_ns, own.time_ns, 0.02 * onnx.time_ns)
    end)
  end

  it("refuses another batch, and says why", function()
    local model = roofline.engine:read(LAYER)
    model:set_input("%x", { 8, 128 })
    assert.error_matches(function() model:estimate() end, "symbolic dims")
  end)
end)

describe("An export with symbolic shapes", function()
  local EXPORT = [[
    !i = tensor<i32>
    func.func @main(%x: tensor<?x6xf32>, %w: tensor<3x5xf32>) -> tensor<?x5xf32> {
      %rows = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x6xf32>) -> !i
      %two = stablehlo.constant dense<2> : !i
      %enough = stablehlo.compare GE, %rows, %two : (!i, !i) -> tensor<i1>
      stablehlo.custom_call @shape_assertion(%enough, %rows) {error_message = "Only {0} rows. Using the following ]]
    .. [[polymorphic shapes specifications: args[0].shape = (2*batch, 6)."} : (tensor<i1>, !i) -> ()
      %twice = stablehlo.multiply %rows, %two : !i
      %first = stablehlo.reshape %twice : (!i) -> tensor<1xi32>
      %three = stablehlo.constant dense<3> : tensor<1xi32>
      %shape = stablehlo.concatenate %first, %three, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
      %halves = stablehlo.dynamic_reshape %x, %shape : (tensor<?x6xf32>, tensor<2xi32>) -> tensor<?x3xf32>
      %y = stablehlo.dot_general %halves, %w, contracting_dims = [1] x [0]
        : (tensor<?x3xf32>, tensor<3x5xf32>) -> tensor<?x5xf32>
      return %y : tensor<?x5xf32>
    }]]

  local function estimate(batch)
    local model = roofline.engine:read(EXPORT)
    model:bind_dim("batch", batch)
    return model:estimate()
  end

  it("takes its dims by JAX's names, and computes on them for free", function()
    assert.costs({ macs = 28 * 3 * 5, ops = 2 * 28 * 3 * 5, inaccurate = false }, estimate(7):summary().totals)
  end)

  it("fails with JAX's own message where the sizes break an assertion", function()
    assert.error_matches(function() estimate(0) end, "Only 0 rows.", nil, true)
  end)
end)

describe("A constant in StableHLO", function()
  local function scaled_by(value)
    local body = ("%%c = stablehlo.constant %s : !m\n %%y = stablehlo.multiply %%x, %%c : !m"):format(value)
    return totals(roofline.engine:read(kit.main(body)))
  end

  it("is a parameter", function()
    assert.costs({ params = 16, read_bytes = 2 * 64 }, scaled_by("dense_resource<weights>"))
  end)

  it("is the broadcast of a number if all its elements are that one", function()
    assert.costs({ params = 0, read_bytes = 64 + 4, persistent_bytes = 0 }, scaled_by("dense<2.0>"))
  end)
end)

describe("A loop in StableHLO", function()
  it("needs no second copy of the tensors that it carries", function()
    local carrying = kit.main [[
      %y = stablehlo.while(%a = %x) : !m
      cond { stablehlo.return %b : !b } do { stablehlo.return %a : !m }]]
    assert.equal(16 * 4 + 1, totals(roofline.engine:read(carrying)).peak_bytes)
  end)
end)

describe("The geometry of", function()
  local function geometry_of(family, body)
    local layer, seen = new_rules { extends = "roofline" }, nil
    layer:family(family, function(_, work)
      seen = work.geometry
      return work
    end)
    spec.rules(layer).engine:read(kit.main(body)):estimate()
    return seen
  end

  local function assert_has(expected, actual)
    local picked = {}
    for field in pairs(expected) do picked[field] = actual[field] end
    assert.same(expected, picked)
  end

  ---Lines that define a tensor of each shape, as %t1, %t2 and so on.
  local function tensors(...)
    local lines = {}
    for i, shape in ipairs { ... } do
      lines[i] = ("%%t%d = stablehlo.iota dim = 0 : tensor<%sxf32>\n"):format(i, shape)
    end
    return table.concat(lines)
  end

  it("a dot_general has its batch, and says which operand is transposed", function()
    local text = tensors("7x2x3", "7x5x3")
      .. "%y = stablehlo.dot_general %t1, %t2, batching_dims = [0] x [0], contracting_dims = [2] x [2] : tensor<*xf32>"
    assert_has({ batch = 7, m = 2, n = 5, k = 3, transpose_a = false, transpose_b = true },
      geometry_of("product", text))
  end)

  for pass, text in pairs {
    forward = tensors("2x9x4", "3x4x5") .. "%s [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2]}",
    input_gradient = tensors("2x4x5", "3x4x5")
      .. "%s [b, 0, f]x[0, o, i]->[b, 0, f], window = {lhs_dilate = [2], pad = [[2, 2]]}",
    filter_gradient = tensors("2x9x4", "2x4x5") .. "%s [f, 0, b]x[i, 0, o]->[0, b, f], window = {rhs_dilate = [2]}",
  } do
    it(("a convolution's pass %s is the forward one's"):format(pass), function()
      local body = text:gsub("%%s", "%%y = stablehlo.convolution(%%t1, %%t2) dim_numbers =") .. " : tensor<*xf32>"
      assert_has({ pass = pass, batch = 2, in_channels = 4, out_channels = 5, input = { 9 }, output = { 4 },
        kernel = { 3 }, strides = { 2 }, channels_last = true }, geometry_of("convolution", body))
    end)
  end

  it("a reduce_window has the channels after the dims that it moves along", function()
    local text = tensors("2x8x8x3") .. [[%y = "stablehlo.reduce_window"(%t1, %s) {applies = "stablehlo.maximum",
      window_dimensions = array<i64: 1, 3, 3, 1>} : () -> tensor<*xf32>]]
    assert_has({ kind = "max", batch = 2, channels = 3, input = { 8, 8 }, output = { 6, 6 }, channels_last = true },
      geometry_of("pool", text))
  end)

  it("a gather has the length of its rows", function()
    local text = [[%y = "stablehlo.gather"(%x, %i) {offset_dims = [0], collapsed_slice_dims = [0],
      start_index_map = [0],
      slice_sizes = [1, 4]} : () -> tensor<*xf32>]]
    assert_has({ rows = 1, row = 4, axis = 0, table_elements = 16 }, geometry_of("gather", text))
  end)

  it("a collective has its devices, and the bytes of one", function()
    local text = '%y = sdy.all_reduce {"x", "y"} %x out_sharding=<@mesh, [{}, {}]> : !m'
    assert_has({ kind = "all_reduce", devices = 8, bytes = 64 }, geometry_of("collective", text))
  end)
end)

describe("A StableHLO op whose result a host does not declare", function()
  local engine = require("opcost").new { rules = { "roofline" } }

  local function inferred(op, dtype, input_count, attrs)
    local record = { op = op, domain = "stablehlo", dialect = "stablehlo", inputs = {}, attrs = attrs }
    for i = 1, input_count or 1 do record.inputs[i] = { dtype = dtype, shape = { 10 } } end
    return engine:estimate_op(record, { infer = true })
  end

  it("has the dtype that follows from its inputs", function()
    assert.equal("bool", inferred("compare", "int32", 2).outputs[1].dtype)
    assert.equal("bool", inferred("is_finite", "float32").outputs[1].dtype)
    assert.equal("float16", inferred("abs", "float16").outputs[1].dtype)
    assert.equal("float64", inferred("real", "complex128").outputs[1].dtype)
    assert.equal("complex64", inferred("complex", "float32", 2).outputs[1].dtype)
    local real_transform = { fft_type = "RFFT", fft_length = { 10 } }
    assert.equal("complex64", inferred("fft", "float32", 1, real_transform).outputs[1].dtype)
  end)

  it("is marked if none follows", function()
    assert.equal("a dtype is unknown", inferred("convert", "float32").reason)
  end)
end)
