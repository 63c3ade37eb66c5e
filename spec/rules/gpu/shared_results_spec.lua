local kit = require("spec.rules.gpu.kit")

local LONG_OPERANDS = { "x: f32[32,8192]", "z: f32[8192,32]" } -- of a product that is split along k
local CHANGED = { vector_share = 0.1, split_cycles = 12000, split_bytes = 1 } -- each is slower than the default

-- Ops share the card and searches over tile sizes. Each must still be timed again when what those depend on changes.
describe("a model that was estimated before", function()
  local nodes = { "p = MatMul(x, x)", "q = Exp(p)", "y = Softmax(q)" }

  local function model_under(rules) return rules:model(kit.description({ "x: f32[512,512]" }, {}, nodes)) end

  local function compute_times(model)
    local report, times = model:estimate(), {}
    for i = 1, report:count() do times[i] = report:node(i).compute_ns end
    return times
  end

  it("follows a change of clock_share in every op", function()
    local rules = kit.rules()
    local model = model_under(rules)
    compute_times(model)
    rules.engine:set_param("clock_share", 0.5)
    assert.same(compute_times(model_under(kit.rules { clock_share = 0.5 })), compute_times(model))
  end)

  for _, name in ipairs { "vector_share", "split_cycles", "split_bytes" } do
    it(("follows a change of %s in two products of the same sizes"):format(name), function()
      local twins = kit.description(LONG_OPERANDS, {}, { "p = MatMul(x, z)", "y = Gemm(x, z)" })
      twins.outputs = { "p", "y" }
      local rules = kit.rules()
      local model = rules:model(twins)
      local before = compute_times(model)
      rules.engine:set_param(name, CHANGED[name])
      local after = compute_times(model)
      assert.same(compute_times(kit.rules({ [name] = CHANGED[name] }):model(twins)), after)
      assert.is_true(after[1] > before[1] and after[2] > before[2])
    end)
  end

  it("follows a change of the device in every op", function()
    local rules, smaller = kit.rules(), { multiprocessors = 5, peaks = { vector = { float32 = 1280 } } }
    local model = model_under(rules)
    compute_times(model)
    rules.engine:set_device(kit.card(smaller))
    assert.same(compute_times(model_under(kit.rules(nil, { card = smaller }))), compute_times(model))
  end)
end)
