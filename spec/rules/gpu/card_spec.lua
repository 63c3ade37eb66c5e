local kit = require("spec.rules.gpu.kit")

-- Ops share one card, so each must still be timed again when what the card is made from changes.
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

  it("follows a change of the device in every op", function()
    local rules, smaller = kit.rules(), { multiprocessors = 5, peaks = { vector = { float32 = 1280 } } }
    local model = model_under(rules)
    compute_times(model)
    rules.engine:set_device(kit.card(smaller))
    assert.same(compute_times(model_under(kit.rules(nil, { card = smaller }))), compute_times(model))
  end)
end)
