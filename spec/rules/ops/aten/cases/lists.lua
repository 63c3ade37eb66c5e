local calls = require("spec.rules.ops.aten.calls")
local cost = require("spec.support.function_costs")

local LIST = "f32[2,3]; f32[4]" -- ten elements
local ARGUMENTS = {
  unary = {},
  binary = { "other: " .. LIST },
  ternary = { "tensor1: " .. LIST, "tensor2: " .. LIST },
}

local list = {}

local function add(names, per_element, more)
  for name in names:gmatch("%S+") do
    for op, gives in pairs { ["_foreach_" .. name] = LIST, ["_foreach_" .. name .. "_"] = "" } do
      local call = { op, LIST, gives = gives, ops = 10 * per_element, read = (1 + #more) * 10 * 4, written = 10 * 4 }
      table.move(more, 1, #more, 3, call)
      table.insert(list, call)
    end
  end
end

add("neg abs ceil floor round trunc", 1, ARGUMENTS.unary)
add("reciprocal", cost.divide, ARGUMENTS.unary)
add("sign frac", 2, ARGUMENTS.unary)
add("sqrt rsqrt", cost.sqrt, ARGUMENTS.unary)
add("exp log", cost.exp, ARGUMENTS.unary)
add("expm1 log1p log2 log10", cost.exp + 1, ARGUMENTS.unary)
add("sin cos asin acos atan", cost.trig, ARGUMENTS.unary)
add("tan", cost.trig + cost.divide, ARGUMENTS.unary)
add("sinh cosh", cost.exp + cost.divide + 2, ARGUMENTS.unary)
add("tanh", cost.tanh, ARGUMENTS.unary)
add("sigmoid", cost.sigmoid, ARGUMENTS.unary)
add("erf erfc", cost.erf, ARGUMENTS.unary)
add("lgamma", cost.special, ARGUMENTS.unary)
add("add sub mul maximum minimum clamp_min clamp_max", 1, ARGUMENTS.binary)
add("div", cost.divide, ARGUMENTS.binary)
add("pow", cost.pow, { "exponent: " .. LIST })
add("lerp", 3, { "tensors1: " .. LIST })
add("addcmul", 3, ARGUMENTS.ternary)
add("addcdiv", cost.divide + 2, ARGUMENTS.ternary)
add("copy", 0, { "src: " .. LIST })
table.insert(list, { "_foreach_zero_", LIST, gives = "", ops = 0, read = 0, written = 10 * 4 })
table.insert(list, { "_foreach_norm", LIST, gives = "f32[]; f32[]", ops = 10 * 2, read = 10 * 4, written = 2 * 4 })

-- A fused optimiser writes its weights and its state, and only reads the gradients.
local ADAM = 3 + 1 + 3 + cost.sqrt + cost.divide + 1 + cost.divide + 2
for op, per_element in pairs { _fused_adam_ = ADAM, _fused_adamw_ = ADAM + 1 } do
  table.insert(list, {
    op, LIST, "grads: " .. LIST, "exp_avgs: " .. LIST, "exp_avg_sqs: " .. LIST,
    gives = "", ops = 10 * per_element, read = 4 * 10 * 4, written = 3 * 10 * 4,
  })
end
table.insert(list, {
  "_fused_sgd_", LIST, "grads: " .. LIST, "momentum_buffer_list: " .. LIST,
  gives = "", ops = 10 * 4, read = 3 * 10 * 4, written = 2 * 10 * 4,
})

return calls.rows(list)
