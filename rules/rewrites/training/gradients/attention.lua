-- Attention, fused or spelt out.
local fitting = require("rewrites.training.fitting")
local views = require("rewrites.training.views")

local FUSED_RANK = 4 -- PyTorch's fused kernels take only [batch, heads, tokens, size]

---One fused kernel. It saves its operands, its result and each query's log-sum-exp, and computes the scores again.
---@param step training.Step
local function fused(step)
  local geometry = step.geometry
  local rows = { geometry.batch, geometry.heads, geometry.q_length }
  local mask = step:input("mask")
  if mask and views.has_strided_rows(mask) then mask = step:contiguous("mask") end
  -- The kernel writes its result as the next layer reads it, so the two save one tensor.
  local result = views.last_reordering(step.outputs[1])
  local inputs = {
    step:input("query") or false, step:input("key") or false, step:input("value") or false, mask or false,
    step.gradient, result, step:side_output { dtype = "float32", shape = rows },
  }
  local roles, outputs = {}, {}
  for _, role in ipairs { "query", "key", "value", "mask" } do
    if step:input(role) and (role ~= "mask" or step:wants(role)) then
      table.insert(roles, role)
      table.insert(outputs, step:gradient_type(role))
    end
  end
  if step:wants("mask") then outputs[#outputs].shape = { rows[1], rows[2], rows[3], geometry.kv_length } end
  local gradients = step:add { op = "AttentionGrad", inputs = inputs, outputs = outputs, attrs = geometry }
  for i, role in ipairs(roles) do step:give(role, gradients[i]) end
end

---PyTorch spells it out in float32. It saves the widened operands and the probabilities.
---@param step training.Step
local function unfused(step)
  local geometry = step.geometry
  local batch, queries, keys = geometry.batch * geometry.heads, geometry.q_length, geometry.kv_length
  local function matrices(rows, columns) return { dtype = "float32", shape = { batch, rows, columns } } end
  local function product(op, left, right, sizes)
    sizes.batch = batch
    return step:own(op, { left, right }, matrices(sizes.m, sizes.n), sizes)
  end
  local head, value_size = geometry.head_size, geometry.value_size
  local query = step:side_output(matrices(queries, head))
  local key = step:side_output(matrices(keys, head))
  local value = step:side_output(matrices(keys, value_size))
  local probabilities = step:side_output(matrices(queries, keys))

  local gradient = fitting.fit(step, step.gradient, matrices(queries, value_size))
  local of_value = { m = keys, n = value_size, k = queries, transpose_a = true }
  step:give("value", product("MatMulGradWeights", probabilities, gradient, of_value))
  gradient = product("MatMulGradInput", gradient, value, { m = queries, n = keys, k = value_size, transpose_b = true })
  local rows = { kind = "softmax_gradient", outer = batch * queries, reduced = keys, inner = 1 }
  gradient = step:own("SoftmaxGrad", { gradient, probabilities }, matrices(queries, keys), rows)
  step:give("mask", gradient)
  step:give("query", product("MatMulGradInput", gradient, key, { m = queries, n = head, k = keys }))
  local of_key = { m = keys, n = head, k = queries, transpose_a = true }
  step:give("key", product("MatMulGradWeights", gradient, query, of_key))
end

---@param step training.Step
return function(step)
  if (step.geometry.rank or FUSED_RANK) == FUSED_RANK then return fused(step) end
  return unfused(step)
end
