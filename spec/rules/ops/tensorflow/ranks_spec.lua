local kit = require("spec.rules.tensorflow_kit")
local node = kit.node

local function shapeless(name, dtype) return node(name .. " = Placeholder()", { dtype = dtype or "float32" }) end

describe("a TensorFlow tensor of unknown rank", function()
  local function nodes_of(inputs, nodes) return kit.graph(inputs, nodes).nodes end
  local function variable(name, tensor)
    return node(name .. " = VarHandleOp()", { dtype = "float32", shape = kit.tensor(tensor) })
  end

  it("gets the dims that a product needs, and those that are learnt of the product", function()
    local nodes = nodes_of({ "w: f32[3,5]", "b: f32[2,5]" }, { shapeless("x"), "y = MatMul(x, w)", "z = AddN(y, b)" })
    assert.gives({ "f32[2,3]" }, nodes.x)
    assert.costs({ macs = 2 * 3 * 5, inaccurate = false }, nodes.y)
  end)

  it("gets its shape through a cast, and passes it to what else is made of it", function()
    local nodes = nodes_of({}, {
      shapeless("seed", "int64"), "copy = Identity(seed)", node("narrow = Cast(seed)", { DstT = "int32" }),
      "key, counter = StatelessRandomGetKeyCounter(narrow)",
    })
    assert.gives({ "i64[2]" }, nodes.seed)
    assert.gives({ "i64[2]" }, nodes.copy)
  end)

  it("is a scalar as a learning rate, and like the variable as a gradient", function()
    local nodes = nodes_of({}, {
      variable("w", "f32[4,2]"), shapeless("rate"), shapeless("g"), "ResourceApplyGradientDescent(w, rate, g)",
    })
    assert.gives({ "f32[]" }, nodes.rate)
    assert.gives({ "f32[4,2]" }, nodes.g)
  end)

  it("is like the variable that it is restored into", function()
    local nodes = nodes_of({ "file: string[]", "names: string[1]" }, {
      variable("w", "f32[4,2]"), node("saved = RestoreV2(file, names, names)", { dtypes = { "float32" } }),
      "AssignVariableOp(w, saved)",
    })
    assert.gives({ "f32[4,2]" }, nodes.saved)
  end)

  it("learns nothing from a broadcast", function()
    assert.gives({ "f32[*]" }, nodes_of({ "b: f32[3]" }, { shapeless("x"), "y = Mul(x, b)" }).x)
  end)

  it("stays unknown where two branches want different shapes", function()
    local nodes = nodes_of({ "p: bool[]", "row: f32[3]", "rows: f32[2,3]" }, {
      shapeless("x"), "no, yes = Switch(x, p)", "a = AddN(no, row)", "b = AddN(yes, rows)",
    })
    assert.gives({ "f32[*]" }, nodes.x)
  end)

  it("is not confused with the input of an equal op", function()
    local nodes = nodes_of({ "w: f32[3,5]", "two: f32[2,5]", "four: f32[4,5]" }, {
      shapeless("a"), shapeless("b"), "c = MatMul(a, w)", "d = MatMul(b, w)", "e = AddN(c, two)", "f = AddN(d, four)",
    })
    assert.gives({ "f32[2,3]" }, nodes.a)
    assert.gives({ "f32[4,3]" }, nodes.b)
  end)

  it("needs no binding as an input once all of its shape is learnt", function()
    local report = kit.graph({ "x: f32[2]", "p: bool[*]" }, { "no, yes = Switch(x, p)" })
    assert.same({}, report.unbound_dims)
  end)
end)

describe("t:refine", function()
  it("refuses a shape that conflicts", function()
    kit.refuses("the shapes [2,4] and [2,3] must be equal", "AddN", { "f32[2,3]", "f32[2,4]" })
  end)
end)

describe("TensorFlow's unknown dims", function()
  it("are settled by a later op that needs them equal to a known one", function()
    local report = kit.graph({ "table: f32[100,8]", "ids: i32[20]", "dense: f32[4,8]" }, {
      "bags = SparseSegmentSum(table, ids, ids)",
      "y = Pack(bags, dense)",
    }, { "y" })
    assert.gives({ "f32[4,8]" }, report.nodes.bags)
  end)

  it("are settled by a reshape to a known size", function()
    local report = kit.graph({ "mask: bool[9]" }, {
      kit.const("target", "i32[2]={2,3}"), "places = Where(mask)", "y = Reshape(places, target)",
    }, { "y" })
    assert.gives({ "i64[6,1]" }, report.nodes.places)
  end)
end)
