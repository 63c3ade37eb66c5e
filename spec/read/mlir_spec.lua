local spec = require("opcost.spec")
local new_rules = require("opcost.rules").new

local tfrt = spec.rules("tfrt")

local function read(text) return tfrt.engine:read(text, { name = "test.mlir" }) end
local function nodes(text)
  local list = {}
  for i, node in read(text):estimate():nodes() do list[i] = node end
  return list
end

--- A function of one argument, %x, around these lines. The first of them is line 2.
local function main(lines) return "func.func @main(%x: tensor<2xf32>) {\n" .. lines .. "\n  return\n}\n" end

local function result_of(type) return nodes(main('%0 = "tf.A"() : () -> ' .. type))[1] end

--- What a rule sees of an op: whatever `look` returns, which must be plain data.
local function seen(text, look)
  local rules, found = new_rules { extends = "tfrt" }, nil
  rules:cost("A", function(op) found = look(op) end, { dialect = "tensorflow" })
  spec.rules(rules).engine:read(text):estimate()
  return found
end

local function attribute(text, look)
  return seen(main(('"tf.A"() {a = %s} : () -> ()'):format(text)), function(op)
    if look then return look(op.attrs.a) end
    return op.attrs.a
  end)
end

describe("MLIR's types", function()
  for type, tensor in pairs {
    ["tensor<2x?x3xf32>"] = "f32[2,?,3]", ["tensor<*xbf16>"] = "bf16[*]", ["tensor<0x3xi1>"] = "bool[0,3]",
    ["tensor<ui8>"] = "u8[]", ["tensor<2xcomplex<f64>>"] = "c128[2]", ["tensor<2xf8E4M3FN>"] = "float8e4m3fn[2]",
    ["tensor<2x!tf_type.string>"] = "string[2]", ["tensor<2x!tf_type.f32ref>"] = "f32[2]", ["i32"] = "i32[]",
    ["tensor<2x!tf_type.quint8>"] = "quint8[2]", ["tensor<2x!quant.uniform<i8:f32, 0.5:-1>>"] = "i8[2]",
    ['tensor<2xf32, "encoded">'] = "f32[2]",
  } do
    it("read " .. type .. " as " .. tensor, function() assert.gives({ tensor }, result_of(type)) end)
  end

  it("keep what a handle holds", function()
    local text = main('%0 = "tf.A"() : () -> tensor<!tf_type.resource<tensor<4x5xf32>>>')
    assert.same({ 4, 5 }, seen(text, function(op) return op.outputs[1].holds[1].shape end))
  end)
end)

describe("MLIR's attributes", function()
  for text, value in pairs {
    ["-3 : i64"] = -3, ["2.500000e-01 : f32"] = 0.25, ["0xFF800000 : f32"] = -math.huge, ["false"] = false,
    ['"a\\22\\0A}"'] = 'a"\n}', ["[1, 2]"] = { 1, 2 }, ["array<i32: 1, 2>"] = { 1, 2 }, ["[]"] = {},
    ["[f16, !tf_type.string]"] = { "float16", "string" }, ["@missing"] = "missing",
    ["affine_set<(d0) : (d0 <= 4, d0 >= 1)>"] = "affine_set<(d0) : (d0 <= 4, d0 >= 1)>",
    ["#other.thing<1>"] = "#other.thing<1>",
  } do
    it("read " .. text, function() assert.same(value, attribute(text)) end)
  end

  for text, value in pairs {
    ["dense<[[1, 2], [3, -4]]> : tensor<2x2xi32>"] = { 1, 2, 3, -4 },
    ["dense<0.5> : tensor<3xf32>"] = { 0.5, 0.5, 0.5 },
    ['dense<"0x0100FFFF"> : tensor<2xi16>'] = { 1, -1 },
    ['dense<"0x05"> : tensor<3xi1>'] = { 1, 0, 1 },
    ["dense<[true, false]> : tensor<2xi1>"] = { 1, 0 },
  } do
    it("keep the value of " .. text, function()
      assert.same(value, attribute(text, function(a) return a.value end))
    end)
  end

  for _, text in ipairs {
    "dense<1.0> : tensor<9x9xf32>", "dense_resource<__elided__> : tensor<9x9xf32>", "#tf_type.shape<9x9>",
    '#tf_type<tensor_proto : "0x74"> : tensor<9x9x!tf_type.qint8>',
  } do
    it("keep only the shape of " .. text, function()
      assert.same({ { 9, 9 } }, attribute(text, function(a) return { a.shape, a.value } end))
    end)
  end

  it("take properties and plain attributes alike, and a bare name as true", function()
    local text = main('"tf.A"() <{p = 1 : i64}> {flag} : () -> ()')
    assert.same({ 1, true }, seen(text, function(op) return { op.attrs.p, op.attrs.flag } end))
  end)

  it("may name a function that comes later", function()
    local text = main('"tf.A"() {f = @later} : () -> ()') .. "func.func private @later() { return }"
    assert.equal("later", seen(text, function(op) return op.attrs.f.name end))
  end)
end)

describe("MLIR's structure", function()
  local RELU = main('%0 = "tf.Relu"(%x) : (tensor<2xf32>) -> tensor<2xf32>')

  it("gives an op of another dialect that domain", function()
    assert.costs({ op = "return", domain = "func", name = "return@3", ["function"] = "main" }, nodes(RELU)[2])
  end)

  for prefix, identity in pairs {
    tf = { "tensorflow", "" }, tf_device = { "tensorflow", "tf_device" },
    tfl = { "mlir", "tfl" }, arith = { "mlir", "arith" },
    stablehlo = { "stablehlo", "stablehlo" }, chlo = { "stablehlo", "chlo" }, sdy = { "stablehlo", "sdy" },
  } do
    it(("puts an op of %s in the dialect %s"):format(prefix, identity[1]), function()
      local record = read(main(('"%s.A"() : () -> ()'):format(prefix))):estimate():record(1)
      assert.same(identity, { record.dialect, record.domain or "" })
    end)
  end

  it("tells the results of one op apart", function()
    local list = nodes(main [[
      %a, %b:2 = "tf.A"() : () -> (tensor<1xf32>, tensor<20xf32>, tensor<300xf32>)
      "tf.B"(%b#1, %b#0) : (tensor<300xf32>, tensor<20xf32>) -> ()]])
    assert.costs({ cost = 1 + 300 + 20 }, list[2])
  end)

  it("passes over a byte order mark, CRLF, comments, locations and resources", function()
    local text = '\xEF\xBB\xBF// a "comment\n#here = loc("f.py":1:2)\n'
      .. RELU:gsub("-> tensor<2xf32>", "%0 loc(#here) // }") .. '{-# dialect_resources: { builtin: { a: "0x00" } } #-}'
    assert.same({ 3, 2 }, read((text:gsub("\n", "\r\n"))):estimate():column("cost"))
  end)

  it("may end its lines, and so its comments, with a carriage return alone", function()
    local text = ("// a comment\n" .. RELU):gsub("\n", "\r")
    assert.same({ 3, 2 }, read(text):estimate():column("cost"))
  end)

  it("may be wholly generic", function()
    assert.costs({ ["function"] = "f", cost = 7 }, nodes([[
      "builtin.module"() ({
        "func.func"() <{function_type = (tensor<7xf32>) -> (), sym_name = "f"}> ({
        ^bb0(%x: tensor<7xf32>):
          "func.return"() : () -> ()
        }) : () -> ()
      }) : () -> ()]])[1])
  end)

  it("takes the first public function as the model, and its arguments' Python names as inputs", function()
    local model = read [[
      func.func private @helper(%a: tensor<1xf32>) { return }
      func.func @f(%arg0: tensor<2xf32> {tf._user_specified_name = "image"}) { return }]]
    assert.equal("image", model:info().inputs[1].name)
  end)

  it("makes each region a graph attribute", function()
    local text = main '"tf.A"() ({ "tf.Yield"() : () -> () }, { "tf.Yield"(%x) : (tensor<2xf32>) -> () }) : () -> ()'
    assert.same({ 2 }, seen(text, function(op) return op.attrs.region2.outputs[1].shape end))
  end)

  it("keeps only the first block in the function's own graph", function()
    assert.same({ "constant", "br" }, read([[
      func.func @f() -> tensor<2xi32> {
        %c = arith.constant dense<1> : tensor<2xi32>
        cf.br ^bb1(%c : tensor<2xi32>)
      ^bb1(%a: tensor<2xi32>):
        return %a : tensor<2xi32>
      }]]):estimate():column("op"))
  end)
end)

describe("MLIR that is not valid", function()
  for message, text in pairs {
    ["line 2, column 1: nothing defines '%y'"] = main '"tf.A"(%y) : (tensor<f32>) -> ()',
    ["line 2, column 1: '%x' is defined twice"] = main '%x = "tf.A"() : () -> tensor<f32>',
    ["line 2, column 1: 'tf.A' names 2 results, but its type has 1"] = main '%0:2 = "tf.A"() : () -> tensor<f32>',
    ["line 2, column 10: ':' expected, got '->'"] = main '"tf.A"() -> ()',
    ["line 2, column 1: this string does not end on its line"] = main '"tf.A() : () -> ()',
    ["line 2, column 18: nothing defines the type '!t'"] = main '"tf.A"() : () -> !t',
    ["line 2, column 20: the number of elements does not suit int32[3]"] =
      main '"tf.A"() {a = dense<[1, 2]> : tensor<3xi32>} : () -> ()',
    ["line 1, column 8: this '{' is never closed"] = "module {\n" .. main "",
    ["line 5, column 1: function 'main' is defined twice"] = main "" .. main "",
    ["it has no function with a body"] = "module {\n func.func private @f(tensor<f32>)\n}",
    ["nest past the limit of 100"] = main(('"tf.A"() {a = %s} : () -> ()'):format(("["):rep(5000))),
  } do
    it("is refused with: " .. message, function()
      assert.error_matches(function() read(text) end, message, nil, true)
    end)
  end
end)

describe("MLIR under the default rules", function()
  local roofline = spec.rules("roofline")
  local function totals(text)
    return roofline.engine:read("!m = tensor<2x2xf32>\n" .. text):estimate():summary().totals
  end
  local SQUARE = '"tf.MatMul"(%x, %x) : (!m, !m) -> !m'

  it("enters a call", function()
    assert.costs({ macs = 2 * 8 }, totals([[
      func.func @main(%x: !m) -> !m {
        %0 = call @square(%x) : (!m) -> !m
        %1 = "func.call"(%0) {callee = @square} : (!m) -> !m
        return %1 : !m
      }
      func.func private @square(%x: !m) -> !m {
        %0 = ]] .. SQUARE .. [[
        return %0 : !m
      }]]))
  end)

  it("counts an op that has only an effect", function()
    assert.costs({ macs = 8 }, totals([[
      func.func @main(%x: !m, %v: tensor<!tf_type.resource<!m>>) -> !m {
        %0 = ]] .. SQUARE .. [[
        "tf.AssignVariableOp"(%v, %0) : (tensor<!tf_type.resource<!m>>, !m) -> ()
        return %x : !m
      }]]))
  end)

  it("leaves out an op whose result nothing needs", function()
    assert.costs({ macs = 0 }, totals([[
      func.func @main(%x: !m) -> !m {
        %0 = ]] .. SQUARE .. [[
        %1 = "tf.Neg"(%0) : (!m) -> !m
        return %x : !m
      }]]))
  end)

  it("runs only the islands that are fetched, as data or as controls", function()
    assert.costs({ macs = 2 * 8 }, totals([[
      func.func @main(%x: !m) -> !m {
        %y = tf_executor.graph {
          %a, %c0 = tf_executor.island wraps ]] .. SQUARE .. [[
          %b, %c1 = tf_executor.island wraps ]] .. SQUARE .. [[
          %c, %c2 = tf_executor.island wraps ]] .. SQUARE .. [[
          tf_executor.fetch %a, %c1 : !m, !tf_executor.control
        }
        return %y : !m
      }]]))
  end)

  it("counts each later block once, and marks it", function()
    assert.costs({ macs = 8, inaccurate = true }, totals([[
      func.func @main(%x: !m, %c: i1) -> !m {
        cf.cond_br %c, ^bb1, ^bb2(%x : !m)
      ^bb1:
        %0 = ]] .. SQUARE .. [[
        cf.br ^bb2(%0 : !m)
      ^bb2(%y: !m):
        return %y : !m
      }]]))
  end)

  it("counts the trips of a loop in the executor dialect", function()
    assert.costs({ macs = 3 * 8 }, totals([[
      !i = tensor<i32>
      func.func @main(%start: !m) -> !m {
        %y = tf_executor.graph {
          %zero, %c0 = tf_executor.island wraps "tf.Const"() {value = dense<0> : !i} : () -> !i
          %i0, %c1 = tf_executor.Enter %zero frame "loop" : !i
          %x0, %c2 = tf_executor.Enter %start frame "loop" : !m
          %i1, %i_token, %c3 = tf_executor.NextIteration.Source : !i
          %x1, %x_token, %c4 = tf_executor.NextIteration.Source : !m
          %i:3 = tf_executor.Merge %i0, %i1 : !i
          %m:3 = tf_executor.Merge %x0, %x1 : !m
          %three, %c5 = tf_executor.island(%i#2) wraps "tf.Const"() {value = dense<3> : !i} : () -> !i
          %less, %c6 = tf_executor.island wraps "tf.Less"(%i, %three) : (!i, !i) -> tensor<i1>
          %go, %c7 = tf_executor.LoopCond %less : tensor<i1>
          %is:3 = tf_executor.Switch %i, %go : !i
          %done, %x, %c8 = tf_executor.Switch %m, %go : !m
          %one, %c9 = tf_executor.island(%is#2) wraps "tf.Const"() {value = dense<1> : !i} : () -> !i
          %next, %c10 = tf_executor.island wraps "tf.AddV2"(%is#1, %one) : (!i, !i) -> !i
          %square, %c11 = tf_executor.island wraps ]] .. SQUARE .. "\n" .. [[
          tf_executor.NextIteration.Sink[%i_token] %next : !i
          tf_executor.NextIteration.Sink[%x_token] %square : !m
          %result, %c12 = tf_executor.Exit %done : !m
          tf_executor.fetch %result : !m
        }
        return %y : !m
      }]]))
  end)
end)

describe("a SavedModel's global tensor in MLIR", function()
  local TEXT = [[module attributes {tf_saved_model.semantics} {
    "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "w", type = tensor<3x5xf32>,
      value = dense<1.0> : tensor<3x5xf32>}> : () -> ()
    func.func @serve(%x: tensor<2x3xf32>,
        %w: tensor<!tf_type.resource<tensor<3x5xf32>>> {tf_saved_model.bound_input = @w}) -> tensor<2x5xf32> {
      %0 = "tf.ReadVariableOp"(%w) : (tensor<!tf_type.resource<tensor<3x5xf32>>>) -> tensor<3x5xf32>
      %1 = "tf.MatMul"(%x, %0) : (tensor<2x3xf32>, tensor<3x5xf32>) -> tensor<2x5xf32>
      return %1 : tensor<2x5xf32>
    }
  }]]

  it("counts among the parameters", function()
    local totals = spec.rules("roofline").engine:read(TEXT):estimate():summary().totals
    assert.same({ 15, 60 }, { totals.params, totals.param_bytes })
  end)

  it("does so in the generic form too, where the other arguments keep their names", function()
    local model = spec.rules("roofline").engine:read [[
      !w = tensor<!tf_type.resource<tensor<3x5xf32>>>
      "func.func"() <{sym_name = "serve", arg_attrs = [{tf._user_specified_name = "image"},
          {tf_saved_model.bound_input = @w}, {tf_saved_model.bound_input = @captured}]}> ({
      ^bb0(%x: tensor<2x3xf32>, %w: !w, %default: tensor<!tf_type.resource<tensor<i32>>>):
        %0 = "tf.ReadVariableOp"(%w) : (!w) -> tensor<3x5xf32>
        "func.return"(%0) : (tensor<3x5xf32>) -> ()
      }) : () -> ()]]
    assert.equal(15, model:estimate():summary().totals.params)
    assert.equal("image", model:info().inputs[1].name)
  end)
end)

describe("The model among a SavedModel's functions", function()
  local function exported(name, op)
    return ([[func.func @f_%s(%%x: tensor<2xf32>) -> tensor<2xf32>
      attributes {tf_saved_model.exported_names = ["%s"]} {
      %%0 = "tf.%s"(%%x) : (tensor<2xf32>) -> tensor<2xf32>
      return %%0 : tensor<2xf32> } ]]):format(name, name, op)
  end
  local TEXT = exported("encode", "Tanh") .. exported("serving_default", "Relu")

  local function ops(signature)
    local engine = spec.rules("roofline").engine
    return engine:read(TEXT, { name = "test.mlir", signature = signature }):estimate():column("op")
  end

  it("is the default signature", function() assert.same({ "Relu" }, ops()) end)

  it("is the one that is asked for, by either name", function()
    assert.same({ { "Tanh" }, { "Tanh" } }, { ops("encode"), ops("f_encode") })
    assert.error_matches(function() ops("decode") end, "no function is called or exported as 'decode'")
  end)
end)
