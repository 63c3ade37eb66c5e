-- A rewrite: run every matrix product and convolution in a 16-bit dtype, with casts around it.
--   opcost diff float32_model.onnx --vs --rewrite examples/half_products.lua
-- It reads only families and roles, so it serves every dialect.

local LOWERED = { product = true, convolution = true }
local ROLES = { "source", "weights", "bias" }
local ONNX_DTYPES = { float32 = 1, float16 = 10, bfloat16 = 16 }

---@param graph opcost.EditableGraph
---@param tensor opcost.GraphTensor
---@param dtype string
---@return opcost.GraphTensor
local function cast(graph, tensor, dtype)
  return graph:add({ op = "Cast", inputs = { tensor }, attrs = { to = ONNX_DTYPES[dtype] } }).outputs[1]
end

---@param graph opcost.EditableGraph
---@param params { dtype: string }
local function run(graph, params)
  local dtype = params.dtype
  assert(ONNX_DTYPES[dtype], "dtype must be float16 or bfloat16")
  local lowered = {} -- by tensor: its copy in the new dtype, so that each is cast once

  ---A weight with one reader is stored in the new dtype, and anything else is cast.
  ---@param tensor opcost.GraphTensor
  local function lower(tensor)
    if lowered[tensor] then return lowered[tensor] end
    if tensor.parameter and tensor.sole_consumer then graph:set(tensor, { dtype = dtype }) end
    if tensor.dtype ~= "float32" then return tensor end
    lowered[tensor] = cast(graph, tensor, dtype)
    return lowered[tensor]
  end

  for _, node in ipairs(graph:nodes()) do
    local result = node:output(1)
    if LOWERED[node.family] and result and result.dtype == "float32" then
      local operands = node.operands
      for _, role in ipairs(ROLES) do
        if operands[role] then graph:set_input(node, role, lower(operands[role])) end
      end
      graph:set(result, { dtype = dtype })
      local widened = graph:redirect(result, cast(graph, result, "float32"))
      lowered[widened] = result
    end
  end
end

return {
  description = "products and convolutions in 16 bits",
  params = { dtype = "float16" },
  run = run,
}
