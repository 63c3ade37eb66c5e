-- A QDQ file spells an integer op as a float one between dequantise and quantise nodes. This makes of it the integer
-- model that a runtime runs, by onnxruntime's rules. See docs/precision.md.
local nodes = require("rewrites.common.nodes")
local quantized = require("families.quantized")
local stored = require("rewrites.common.stored")
local FLOAT_BITS = require("rewrites.common.tensors").FLOAT_BITS

local function_of = nodes.function_of

local IMAGE_RANK = 4
local CLAMPS = { relu = true, relu6 = true, clip = true } -- quantising clamps by itself

-- The kinds of op that have an integer kernel, as families or as `family:name`. The others run in float.
local INTEGER_KINDS = {}
for kind in ([[
  product convolution view copy gather resize pool:max pool:average reduction:mean reduction:max softmax:softmax
  elementwise:add elementwise:multiply elementwise:sigmoid elementwise:leaky_relu elementwise:select
]]):gmatch("%S+") do INTEGER_KINDS[kind] = true end

---A mean has an integer kernel only as a global pool.
---@param node opcost.GraphNode
---@return boolean
local function has_integer_kernel(node)
  local family, kind = node.family, node.kind
  if kind == "mean" and node.inputs[1].rank ~= IMAGE_RANK then return false end
  if INTEGER_KINDS[family] then return true end
  return kind ~= nil and INTEGER_KINDS[family .. ":" .. kind] == true
end

---@class qdq.Fusion
---@field graph opcost.EditableGraph
---@field bypassed opcost.GraphNode[] quantise and dequantise nodes that have lost a reader
---@field moved table<opcost.GraphNode, boolean> dequantise nodes that it has added
---@field weight_of fun(tensor: opcost.GraphTensor): opcost.GraphTensor?
---@field count integer of the ops that now have quantised operands
local Fusion = {}
Fusion.__index = Fusion

---What a tensor is the dequantised form of.
---@param tensor opcost.GraphTensor
---@return opcost.GraphTensor?
function Fusion:integers_of(tensor)
  local producer = tensor.producer
  if not producer then return nil end
  if self.moved[producer] or function_of(producer) == "dequantize" then return producer.inputs[1] end
  return nil
end

---The tensors that an op computes on. A setting, such as a pad's value or a resize's scales, is none.
---@param node opcost.GraphNode
---@return opcost.GraphTensor[]
local function data_of(node)
  local operands = node.operands
  if nodes.LAYER_FAMILIES[node.family] then return { operands.source, operands.weights } end
  if node.family ~= "elementwise" and node.kind ~= "concat" then return { operands.source or node.viewed } end
  local data = {}
  for _, input in ipairs(node.inputs) do
    if FLOAT_BITS[input.dtype] then table.insert(data, input) end
  end
  return data
end

---@param tensors opcost.GraphTensor[]
---@return boolean
function Fusion:all_dequantized(tensors)
  for _, tensor in ipairs(tensors) do
    if not self:integers_of(tensor) then return false end
  end
  return #tensors > 0
end

---The quantise nodes that are the only readers of an output, perhaps after a clamp.
---@param output opcost.GraphTensor
---@return opcost.GraphNode[]?
local function quantizers_of(output)
  local clamp = output.sole_consumer
  if clamp and CLAMPS[function_of(clamp)] then output = clamp.outputs[1] end
  local readers = output.consumers
  if output.is_output or #readers == 0 then return nil end
  for _, reader in ipairs(readers) do
    if function_of(reader) ~= "quantize" or #reader.outputs > 1 then return nil end
  end
  return readers
end

---@param node opcost.GraphNode
---@return table<opcost.GraphTensor, opcost.GraphNode[]>? # by float output, if each of them is only quantised
local function quantized_outputs(node)
  local by_output = {}
  for _, output in ipairs(node.outputs) do
    if FLOAT_BITS[output.dtype] then
      by_output[output] = quantizers_of(output)
      if not by_output[output] then return nil end
    end
  end
  return by_output
end

---@param node opcost.GraphNode
---@param only? opcost.GraphTensor the one input to change
function Fusion:read_integers(node, only)
  for position, input in ipairs(node.inputs) do
    local integers = self:integers_of(input)
    if integers and (input == only or not only) then
      table.insert(self.bypassed, input.producer)
      self.graph:set_input(node, position, integers)
    end
  end
  if nodes.LAYER_FAMILIES[node.family] then self.graph:set(node, { attrs = { [quantized.WEIGHTS] = "weights" } }) end
  nodes.keep_outputs(self.graph, node)
  self.count = self.count + 1
end

---@param tensor opcost.GraphTensor
---@param quantizers opcost.GraphNode[]
function Fusion:write_integers(tensor, quantizers)
  self.graph:set(tensor, { dtype = quantizers[1].outputs[1].dtype })
  for _, quantizer in ipairs(quantizers) do
    table.insert(self.bypassed, quantizer)
    self.graph:redirect(quantizer.outputs[1], tensor)
  end
end

---A product can also give floats, or dequantise its weights as it reads them.
---@param node opcost.GraphNode
function Fusion:fuse(node)
  if not has_integer_kernel(node) then return end
  local is_product = node.family == "product"
  if not self:all_dequantized(data_of(node)) then
    local weights = is_product and node.operands.weights
    local integers = weights and self:integers_of(weights)
    if integers and self.weight_of(integers) then self:read_integers(node, weights --[[@as opcost.GraphTensor]]) end
    return
  end
  local by_output = quantized_outputs(node)
  if by_output or is_product then self:read_integers(node) end
  if not by_output then return end
  for _, output in ipairs(node.outputs) do
    if by_output[output] then self:write_integers(output, by_output[output]) end
  end
end

---A float weight that is only quantised is stored in integers.
---@param node opcost.GraphNode that quantises
function Fusion:store_weight(node)
  local weight = node.operands.source
  local is_stored = weight.weight and self.weight_of(weight) == weight
  if is_stored and weight.sole_consumer and #node.outputs == 1 then self:write_integers(weight, { node }) end
end

---A clamp between a dequantise node and a quantise node of the same dtype does nothing that quantising does not.
---@param node opcost.GraphNode
function Fusion:drop_clamp(node)
  local source = node.operands.source
  local integers, quantizers = self:integers_of(source), quantizers_of(node.outputs[1])
  if not (integers and quantizers and quantizers[1].outputs[1].dtype == integers.dtype) then return end
  for _, quantizer in ipairs(quantizers) do
    table.insert(self.bypassed, quantizer)
    self.graph:redirect(quantizer.outputs[1], integers)
  end
  table.insert(self.bypassed, node)
  table.insert(self.bypassed, source.producer)
end

---A weight is transposed or reshaped in integers, so its dequantise node moves next to the layer.
---@param node opcost.GraphNode
function Fusion:move_dequantizer(node)
  local source, result = stored.passed_on(node), node.outputs[1]
  if not source or source ~= node.inputs[1] or #node.outputs > 1 then return end
  local integers = self:integers_of(source)
  if not (integers and self.weight_of(integers)) then return end
  local old = source.producer --[[@as opcost.GraphNode]]
  local inputs = old.inputs
  inputs[1] = result
  self.graph:redirect(result, function()
    local moved = self.graph:add {
      op = old.type,
      domain = old.domain,
      dialect = old.dialect,
      opset = old.opset,
      attrs = old.attrs,
      inputs = inputs,
      outputs = { result },
      after = node,
    }
    self.moved[moved] = true
    return moved.outputs[1]
  end)
  self.graph:set_input(node, 1, integers)
  self.graph:set(result, { dtype = integers.dtype })
  table.insert(self.bypassed, old)
end

---What a runtime does before it fuses.
---@param node opcost.GraphNode
function Fusion:simplify(node)
  local computes = function_of(node)
  if computes == "quantize" then return self:store_weight(node) end
  if CLAMPS[computes] then return self:drop_clamp(node) end
  if not computes then self:move_dequantizer(node) end
end

---Removes the nodes that nothing reads any more. The integer kernels still need their scales and zero points, so those
---stay among the weights.
function Fusion:remove_bypassed()
  local graph, scales, listed = self.graph, {}, {}
  for _, node in ipairs(self.bypassed) do
    local result = node.outputs[1]
    if not (node.removed or result.is_read) then
      for position, input in ipairs(node.inputs) do
        if position > 1 and input.parameter and not listed[input] then table.insert(scales, input) end
        listed[input] = true
      end
      graph:remove(node)
    end
  end
  for _, scale in ipairs(scales) do
    if not scale.is_read then graph:add_weight { name = scale.name, dtype = scale.dtype, shape = scale.shape } end
  end
end

---@type opcost.RewriteFunction
local function run(graph, params, ctx)
  local is_literal = params.literal or ctx.stages.training -- quantisation-aware training computes in float
  if is_literal then
    return graph:note("Quantise and dequantise nodes are costed literally, with the ops between them in float.")
  end
  local fusion = { graph = graph, bypassed = {}, moved = {}, weight_of = stored.finder(graph), count = 0 }
  setmetatable(fusion, Fusion)
  local original_nodes = graph:nodes()
  for _, node in ipairs(original_nodes) do fusion:simplify(node) end
  for _, node in ipairs(original_nodes) do fusion:fuse(node) end
  if #fusion.bypassed == 0 then return end
  fusion:remove_bypassed()
  local note = "This QDQ file is costed as the integer model that a runtime makes of it, with quantised operands in %d "
    .. "of its ops. --rewrite qdq:literal=1 costs it as it is written."
  graph:note(note:format(fusion.count))
end

return {
  description = "the integer model that a runtime makes of quantise and dequantise nodes",
  stage = "precision",
  params = { literal = false },
  run = run,
}
