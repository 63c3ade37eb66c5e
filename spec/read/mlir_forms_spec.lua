-- What the short forms of MLIR's dialects say, and what its locations and JAX's conventions add.
local spec = require("opcost.spec")

local engine = spec.rules("tfrt").engine

local HEAD = [[
!m = tensor<4x4xf32>
!s = tensor<f32>
sdy.mesh @mesh = <["x"=2, "y"=4]>
func.func @main(%a: !m, %b: !m, %s: !s, %t: !s, %i: i32) {
]]

---The first op of a function, as a node of a graph table.
local function node_of(text)
  local graph = engine:read(HEAD .. text .. "\n return\n}"):graph()
  return (graph.nodes or graph.functions[1].nodes)[1]
end

---A graph table puts the fields of a table attribute under `fields`.
local function plain(value)
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value.fields or value) do copy[key] = plain(item) end
  return copy
end

local function attrs_of(text)
  local attrs = plain(node_of(text).attrs)
  attrs.result_types = nil
  return attrs
end

local MESH = { axes = { { name = "x", size = 2 }, { name = "y", size = 4 } } }

describe("The short form", function()
  -- Each has the short form, the generic form's attributes, and what both must give.
  for _, case in ipairs {
    { "stablehlo.dot_general %a, %b, batching_dims = [0] x [1], contracting_dims = [1] x [0], precision = [HIGH, HIGH]",
      "dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = [0], rhs_batching_dimensions = [1], "
        .. "lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>, "
        .. "precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision HIGH>]",
      { lhs_batching_dimensions = { 0 }, rhs_batching_dimensions = { 1 }, lhs_contracting_dimensions = { 1 },
        rhs_contracting_dimensions = { 0 }, precision_config = { "HIGH", "HIGH" } } },
    { "stablehlo.dot_general %a, %b, algorithm = <lhs_precision_type = tf32, lhs_component_count = 1>",
      "algorithm = #stablehlo.dot_algorithm<lhs_precision_type = tf32, lhs_component_count = 1>",
      { algorithm = { lhs_precision_type = "tf32", lhs_component_count = 1 } } },
    { "stablehlo.convolution(%a, %b) dim_numbers = [b, 1, 0, f]x[o, i, 0, 1]->[f, b, 0, 1],\n"
        .. "window = {stride = [2, 3]} {feature_group_count = 1 : i64}",
      "dimension_numbers = #stablehlo.conv<[b, 1, 0, f]x[o, i, 0, 1]->[f, b, 0, 1]>, "
        .. "window_strides = array<i64: 2, 3>, feature_group_count = 1 : i64",
      { input_batch_dimension = 0, input_feature_dimension = 3, input_spatial_dimensions = { 2, 1 },
        kernel_output_feature_dimension = 0, kernel_input_feature_dimension = 1, kernel_spatial_dimensions = { 2, 3 },
        output_batch_dimension = 1, output_feature_dimension = 0, output_spatial_dimensions = { 2, 3 },
        window_strides = { 2, 3 }, feature_group_count = 1 } },
    { "stablehlo.compare LT, %a, %b, FLOAT",
      "comparison_direction = #stablehlo<comparison_direction LT>, compare_type = #stablehlo<comparison_type FLOAT>",
      { comparison_direction = "LT", compare_type = "FLOAT" } },
    { "stablehlo.slice %a [0:4:2, 1:3]",
      "start_indices = array<i64: 0, 1>, limit_indices = array<i64: 4, 3>, strides = array<i64: 2, 1>",
      { start_indices = { 0, 1 }, limit_indices = { 4, 3 }, strides = { 2, 1 } } },
    { "stablehlo.pad %a, %s, low = [0, -1], high = [1, 2], interior = [0, 3]",
      "edge_padding_low = array<i64: 0, -1>, edge_padding_high = array<i64: 1, 2>, interior_padding = array<i64: 0, 3>",
      { edge_padding_low = { 0, -1 }, edge_padding_high = { 1, 2 }, interior_padding = { 0, 3 } } },
    { "stablehlo.reduce_precision %a, format = e5m10", "exponent_bits = 5 : i32, mantissa_bits = 10 : i32",
      { exponent_bits = 5, mantissa_bits = 10 } },
    { "stablehlo.get_tuple_element %a[1]", "index = 1 : i32", { index = 1 } },
    { "stablehlo.custom_call @main(%a)", 'call_target_name = "main"', { call_target_name = "main" } },
    { "stablehlo.fft %a, type = RFFT, length = [4]", "fft_type = #stablehlo<fft_type RFFT>, fft_length = array<i64: 4>",
      { fft_type = "RFFT", fft_length = { 4 } } },
    { "chlo.top_k(%a, k = 2)", "k = 2 : i64", { k = 2 } },
    { 'sdy.reshard %a <@mesh, [{"x", ?}p1, {"y":(1)2}], replicated={"y":(2)2}>',
      'sharding = #sdy.sharding<@mesh, [{"x", ?}p1, {"y":(1)2}], replicated={"y":(2)2}>',
      { sharding = { mesh = MESH, dims = { { { name = "x" } }, { { name = "y", pre_size = 1, size = 2 } } },
        replicated = { { name = "y", pre_size = 2, size = 2 } } } } },
    { 'sdy.all_to_all [{"x"}: 0->1] %a', 'params = #sdy<all_to_all_param_list[{"x"}: 0->1]>',
      { params = { { axes = { { name = "x" } }, src_dim = 0, tgt_dim = 1 } } } },
  } do
    local short, generic, attrs = table.unpack(case)
    local op = short:match("^[%w_.]+")
    it(("of %s gives the attributes of its generic form"):format(op), function()
      assert.same(attrs, attrs_of(("%%0 = %s : (!m) -> !m"):format(short)))
      assert.same(attrs, attrs_of(('%%0 = "%s"(%%a) <{%s}> : (!m) -> !m'):format(op, generic)))
    end)
  end

  it("of an unknown op keeps every keyword, and every value that has none", function()
    local node = node_of '%0 = my.op fast %a, axes = [1, 2], sizes = [%i], mode = "x" {flag} : !m'
    assert.same({ unnamed1 = "fast", axes = { 1, 2 }, unnamed2 = "sizes", mode = "x", flag = true }, node.attrs)
    assert.same({ "%a", "%i" }, node.inputs)
  end)

  it("of a known op keeps a keyword that its table lacks", function()
    assert.same({ iota_dimension = 1, step = 2 }, attrs_of "%0 = stablehlo.iota dim = 1, step = 2 : !m")
  end)

  it("of a reduce lists its inputs before their initial values, in the op and in its region", function()
    local node = node_of [[
      %0:2 = stablehlo.reduce(%a init: %s), (%b init: %t) across dimensions = [0, 1] : (!m, !m, !s, !s) -> (!s, !s)
       reducer(%a1: !s, %a2: !s) (%b1: !s, %b2: !s) {
        stablehlo.return %a1, %b1 : !s, !s
      }]]
    assert.same({ "%a", "%b", "%s", "%t" }, node.inputs)
    local names = {}
    for i, input in ipairs(node.attrs.region1.inputs) do names[i] = input.name end
    assert.same({ "%a1", "%b1", "%a2", "%b2" }, names)
  end)

  it("of a switch has its cases' values and operands", function()
    local node = node_of "cf.switch %i : i32, [ default: ^x(%a : !m), -3: ^x(%b : !m) ]\n^x(%c: !m):"
    assert.same({ { -3 }, { "%i", "%a", "%b" } }, { node.attrs.case_values, node.inputs })
  end)

  for text, type in pairs {
    ["arith.cmpf olt, %a, %b : !m"] = "bool[4,4]",
    ["arith.constant 1 : i32"] = "i32[]",
    ["my.constant dense<1> : tensor<40xi8>"] = "i8[40]",
    ["arith.sitofp %i : i32 to f16"] = "f16[]",
    ["tensor.extract %a[%i, %i] : !m"] = "f32[]",
    ["linalg.matmul ins(%a, %b : !m, !m) outs(%a : !m) -> tensor<4x4xf64>"] = "f64[4,4]",
    ["scf.for %k = %i to %i step %i iter_args(%x = %a) -> (!m) : i32 {\n scf.yield %x : !m\n}"] = "f32[4,4]",
    ["scf.while (%x = %a) : (!m) -> !m {\n scf.condition(%i) %x : !m\n} do {\n^b(%x: !m):\n scf.yield %x : !m\n}"] =
      "f32[4,4]",
    ["stablehlo.select %a, %a, %b : tensor<4x4xi1>, !m"] = "f32[4,4]",
    ["stablehlo.abs %a : tensor<?x4xf32, #stablehlo.bounds<4, ?>>"] = "f32[?,4]",
  } do
    it(("of %s implies the type %s"):format(text:match("^%S+"), type), function()
      local report = engine:read(HEAD .. "%0 = " .. text .. "\n return\n}"):estimate()
      assert.gives({ type }, report:node(1))
    end)
  end
end)

describe("An op's scope in MLIR", function()
  local function scopes(text, aliases)
    local roofline = spec.rules("roofline").engine
    return roofline:read(("!m = tensor<4xf32>\n%s\n%s"):format(text, aliases or "")):estimate():column("scope")
  end

  local function scope_of(op, location, aliases)
    local text = 'func.func @main(%%x: !m) -> !m {\n %%0 = "%s"(%%x) : (!m) -> !m loc(%s)\n return %%0 : !m }'
    return scopes(text:format(op, location), aliases)[1] or nil
  end

  for path, scope in pairs {
    ["jit(step)/Model/Dense_0/add"] = "Model/Dense_0",
    ["jit(step)/transpose(jvp(Model))/while/body/checkpoint/body/vmap(ab,b->a)/add"] = "Model/body",
    ["jit(step)/jvp(a/b)/cond/branch_1_fun/jit(relu)/max"] = "a/b",
    ["jit(step)/add"] = false,
  } do
    it(("is %s for JAX's %s"):format(scope or "none", path), function()
      local aliases = ('#file = loc("a/b.py":1:2 to :9)\n#op = loc("%s"(#file))'):format(path)
      assert.equal(scope or nil, scope_of("stablehlo.abs", "#op", aliases))
    end)
  end

  it("is TensorFlow's name scope, which follows the op's type and any file", function()
    local location = 'callsite(fused["Abs:", "a/b.py":1:2, "model/while/Abs@f"] at "x/y")'
    assert.equal("model/while", scope_of("tf.Abs", location))
  end)

  it("goes on from the scope of each call of its function", function()
    assert.same({ "one/mlp", "one", "two/mlp", "two" }, scopes [[
      func.func @main(%x: !m) -> !m {
        %0 = call @layer(%x) : (!m) -> !m loc("jit(f)/one/jit(layer)")
        %1 = call @layer(%0) : (!m) -> !m loc("jit(f)/two/jit(layer)")
        return %1 : !m
      }
      func.func private @layer(%x: !m) -> !m {
        %0 = stablehlo.abs %x : !m loc("mlp/abs")
        return %0 : !m
      }]])
  end)
end)

describe("An export of JAX", function()
  local EXPORT = [[
    func.func @main(%arg0: tensor<?x8x?xf32>, %arg1: tensor<8xf32>, %arg2: tensor<?xf32>) {
      stablehlo.custom_call @shape_assertion() {error_message = "Using the following polymorphic shapes ]]
    .. [[specifications: args[0].shape = (2*b, 8, max(b, n)),kwargs['y'].shape = (n,). Obtained"} : () -> ()
      return
    }
    func.func private @_wrapped_jax_export_main(%b: tensor<i32> loc(unknown), %n: tensor<i32> loc(unknown),
        %x: tensor<?x8x?xf32> loc("x"), %w: tensor<8xf32> loc("params['w']"), %y: tensor<?xf32> loc("y")) { return }]]

  it("has the Python names of its inputs", function()
    local names = {}
    for i, input in ipairs(engine:read(EXPORT):info().inputs) do names[i] = input.name end
    assert.same({ "x", "%arg0", "params['w']", "%arg1", "y", "%arg2" }, names)
  end)

  it("has the names of its dims, from the message of an assertion", function()
    local graph = engine:read(EXPORT):graph()
    local inputs = graph.inputs or graph.functions[1].inputs
    assert.same({ { "2*b", 8, "max(b, n)" }, { "n" } }, { inputs[1].shape, inputs[3].shape })
  end)
end)
