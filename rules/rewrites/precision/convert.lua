-- A plain cast of the whole model, as `model.to(dtype)` makes. What a 16-bit model computes in float32 stays there.
local floats = require("rewrites.precision.floats")
local FLOAT_BITS = require("rewrites.common.tensors").FLOAT_BITS
local nodes = require("rewrites.common.nodes")

---@param graph opcost.EditableGraph
---@param target string
---@return table<string, boolean> # the dtypes to replace: the model's own, and any narrower float
local function dtypes_to_replace(graph, target)
  local working_bits = FLOAT_BITS[floats.working_dtype(graph)]
  local replaced = {}
  for dtype, bits in pairs(FLOAT_BITS) do replaced[dtype] = dtype ~= target and bits <= working_bits end
  if target == "tf32" then replaced.float32 = true end
  return replaced
end

---@param holds opcost.TensorSpec[]? what a variable's handle or a list holds
---@param replaced table<string, boolean>
---@param target string
---@return boolean changed
local function convert_held(holds, replaced, target)
  local changed = false
  for _, held in ipairs(holds or {}) do
    if replaced[held.dtype] then held.dtype, changed = target, true end
    if convert_held(held.holds --[[@as opcost.TensorSpec[]? ]], replaced, target) then changed = true end
  end
  return changed
end

---@param graph opcost.EditableGraph
---@param target string
---@return table<opcost.GraphTensor, boolean> converted
---@return integer count
return function(graph, target)
  local replaced = dtypes_to_replace(graph, target)
  local converted, seen, count = {}, {}, 0

  ---@param tensor opcost.GraphTensor
  ---@return opcost.TensorSpec? changes
  local function changes_of(tensor)
    if replaced[tensor.dtype] then return { dtype = target } end
    local holds = tensor.holds
    if convert_held(holds, replaced, target) then return { holds = holds } end
    return nil
  end

  ---@param tensors opcost.GraphTensor[]
  ---@param handles_follow? boolean what they hold comes from the node's inputs, and may grow from trip to trip
  ---@return boolean any_converted
  local function convert_all(tensors, handles_follow)
    local any_converted = false
    for _, tensor in ipairs(tensors) do
      local changes = not seen[tensor] and changes_of(tensor)
      seen[tensor] = true
      if changes then
        converted[tensor] = true
        count = count + 1
        local is_following_handle = changes.holds and handles_follow
        if not (tensor.is_argument or is_following_handle) then graph:set(tensor, changes) end
      end
      any_converted = any_converted or converted[tensor]
    end
    return any_converted
  end

  convert_all(graph:inputs())
  convert_all(graph:parameters())
  for _, node in ipairs(graph:nodes()) do
    local reads_converted = convert_all(node.inputs)
    local writes_converted = convert_all(node.outputs, reads_converted)
    if reads_converted and not writes_converted then nodes.keep_outputs(graph, node) end
  end
  return converted, count
end
