-- PyTorch runs these as one kernel, though an exporter spells them out in several ops.
local Call = require("runtimes.gpu.call")
local linear = require("runtimes.gpu.linear")
local loops = require("cuda.loops")

local rules = require("opcost.rules").new {}

rules:fuse({ "MatMul", { "Add", "AddV2", "BiasAdd" } }, function(ops, ctx)
  local matmul, add = ops[1], ops[2]
  local bias = add.inputs[add.inputs[1] == matmul.outputs[1] and 2 or 1]
  local x, weights = matmul:input(1), matmul:input(2)
  if not (x and weights and bias) or x.layout or weights.rank ~= 2 or bias.rank ~= 1 then return nil end
  local work = ctx:cost(matmul)
  if work.family ~= "product" then return true end
  local call, dtype = Call.new(matmul, work, ctx), work.dtype or x.dtype
  call:replace_main(linear.kernel(call, dtype, false), linear.kernel(call, dtype, true))
  return work
end)

local function as_one(ops, ctx)
  local work = ctx:cost(ops[1])
  if work.family ~= "elementwise" then return true end
  local call = Call.new(ops[1], work, ctx)
  local card, g, weight = call.card, work.geometry, work.geometry.weight
  for i = 2, #ops do weight = weight + (ctx.weights[ops[i].type] or 1) end
  call:replace_main(loops.vectorized(card, g.elements, g.weight), loops.vectorized(card, g.elements, weight))
  return work
end

local function reads(op, tensor)
  return op.inputs[1] == tensor or op.inputs[2] == tensor
end

rules:fuse({ { "Sigmoid", "HardSigmoid" }, "Mul" }, function(ops, ctx)
  return reads(ops[2], ops[1].inputs[1]) and as_one(ops, ctx) or nil
end)

rules:fuse({ "Div", "Erf", "Add", "Mul", "Mul" }, function(ops, ctx)
  return (reads(ops[4], ops[1].inputs[1]) or reads(ops[5], ops[1].inputs[1])) and as_one(ops, ctx) or nil
end)

rules:fuse({ "Sqrt", "Reciprocal" }, as_one)

rules:fuse({ "InstanceNormalization", "Reshape", "Mul", "Add" }, function(ops)
  return ops[3].inputs[2].weight and ops[4].inputs[2].weight
end)

return rules
