-- PyTorch's autocast. Weights and inputs are float32. An op on one of autocast's lists gets casts of its operands, and
-- any other op takes its operands as they come, since its kernel converts as it reads.
local convert = require("rewrites.precision.convert")
local nodes = require("rewrites.common.nodes")
local policy = require("families.autocast")
local stored = require("rewrites.common.stored")
local tensors = require("rewrites.common.tensors")

local MOST_RESHAPES = 2 -- between a product and the addition of its bias

---@class precision.Autocast
---@field graph opcost.EditableGraph
---@field lower string the 16-bit dtype
---@field classes table<string, autocast.Class>
---@field converted table<opcost.GraphTensor, boolean> those that the file has in another dtype than float32
---@field lowered table<opcost.GraphTensor, boolean> those that are in the 16-bit dtype now
---@field widened table<opcost.GraphTensor, boolean> those that follow from a 16-bit tensor that the model casts up
---@field scalars table<opcost.GraphTensor, boolean> broadcasts of a scalar
---@field weight_casts table<opcost.GraphTensor, opcost.GraphTensor>
---@field weight_of fun(tensor: opcost.GraphTensor): opcost.GraphTensor?
local Autocast = {}
Autocast.__index = Autocast

---@param tensor opcost.GraphTensor
---@return boolean
function Autocast:is_float(tensor)
  return self.lowered[tensor] or self.converted[tensor] or tensor.dtype == "float32"
end

---A scalar does not widen the tensors that it meets.
---@param tensor opcost.GraphTensor
---@return boolean
function Autocast:is_scalar(tensor) return self.scalars[tensor] or tensor.rank == 0 end

---A weight is cast once a step. PyTorch keeps no other cast, so an activation is cast for each op that reads it.
---@param tensor opcost.GraphTensor
---@param to_lower boolean
---@param reader opcost.GraphNode
---@return opcost.GraphTensor
function Autocast:cast(tensor, to_lower, reader)
  local weight = to_lower and self.weight_of(tensor)
  if weight and weight.parameter then tensor = tensors.outermost(tensor) end -- so not on every trip of a loop
  if to_lower and self.weight_casts[tensor] then return self.weight_casts[tensor] end
  local dtype = to_lower and self.lower or "float32"
  local result = nodes.add_conversion(self.graph, reader, { op = "Cast", inputs = { tensor }, attrs = { to = dtype } })
  self.lowered[result] = to_lower
  if weight then self.weight_casts[tensor] = result end
  return result
end

---@param tensor opcost.GraphTensor
---@param to_lower boolean
---@return boolean
function Autocast:needs_cast(tensor, to_lower)
  if not to_lower then return self.lowered[tensor] == true end
  return not self.lowered[tensor] and self:is_float(tensor) and not self:is_scalar(tensor)
end

---@param node opcost.GraphNode
---@param to_lower boolean
function Autocast:cast_inputs(node, to_lower)
  for position, input in ipairs(node.inputs) do
    if self:needs_cast(input, to_lower) then self.graph:set_input(node, position, self:cast(input, to_lower, node)) end
  end
end

---@param tensor opcost.GraphTensor
---@return opcost.GraphNode? # the product or convolution that makes it, if that has weights and no bias yet
function Autocast:unbiased_layer(tensor)
  local node = tensor.producer
  for _ = 1, MOST_RESHAPES do
    if node and node.family == "view" and node.viewed then node = node.viewed.producer end
  end
  if not (node and nodes.LAYER_FAMILIES[node.family]) or node.geometry.bias then return nil end
  local weights = node.operands.weights
  if weights and weights.producer and self.lowered[weights] then weights = weights.producer.inputs[1] end -- its cast
  return weights and self.weight_of(weights) and node
end

---@param geometry table of a product or a convolution
---@return integer # the elements of its bias
local function bias_length(geometry)
  if geometry.n then return geometry.n end
  if geometry.pass == "forward" then return geometry.out_channels end
  return geometry.in_channels -- a transposed convolution
end

---A layer and its bias are one op to PyTorch, though a file may spell them as two.
---@param add opcost.GraphNode
---@return boolean is_bias
function Autocast:lower_bias(add)
  local inputs = add.inputs
  local position = self.lowered[inputs[1]] and 2 or 1
  local bias, result = inputs[position], inputs[3 - position]
  if #inputs ~= 2 or self.lowered[bias] or not self.lowered[result] then return false end
  local weight, layer = self.weight_of(bias), self:unbiased_layer(result)
  if not (weight and layer) then return false end
  local columns = bias_length(layer.geometry --[[@as table]])
  local is_broadcast = bias.elements ~= columns
  if is_broadcast and weight.elements ~= columns then return false end
  if not is_broadcast then self.graph:set_input(add, position, self:cast(bias, true, layer)) end
  return true
end

---PyTorch's type promotion: the result has 16 bits if all the float operands do. Scalars count only by themselves.
---@param inputs opcost.GraphTensor[]
---@return boolean is_lowered
function Autocast:promoted(inputs)
  local has_tensor, has_narrow_scalar, has_wide_scalar = false, false, false
  for _, input in ipairs(inputs) do
    if self:is_float(input) then
      local is_lowered = self.lowered[input]
      if not self:is_scalar(input) then
        if not is_lowered then return false end
        has_tensor = true
      elseif is_lowered then
        has_narrow_scalar = true
      else
        has_wide_scalar = true
      end
    end
  end
  return has_tensor or (has_narrow_scalar and not has_wide_scalar)
end

---Whether the result of an op that is on neither list has 16 bits.
---@param node opcost.GraphNode
---@return boolean
function Autocast:keeps_lowered(node)
  local decides = node.viewed or node.overwritten
  if node.family == "normalization" then decides = node.source end
  if node.kind == "cast" then
    -- A cast to the file's own 16 bits stands for `to(x.dtype)`, where x is what the model cast to float32 before.
    if not self.converted[node.outputs[1]] then return false end
    local source = node.source
    return self.lowered[source] or self.widened[source] or false
  end
  if decides then return self.lowered[decides] == true end
  if node.kind == "add" and self:lower_bias(node) then return true end
  return self:promoted(node.inputs)
end

---@param node opcost.GraphNode
---@return autocast.Class?
function Autocast:class_of(node)
  local family = node.family
  if family == "control" then return "float32" end -- so that a loop's state keeps its dtype
  for _, input in ipairs(node.inputs) do
    if tensors.is_handle(input) then return "float32" end -- and so do variables and lists
  end
  if node.overwritten then return nil end
  local source = nodes.LAYER_FAMILIES[family] and node.source
  if source and not self:is_float(source) then return nil end -- a quantised layer
  return policy.class_of(family, node.kind, self.classes)
end

---@param node opcost.GraphNode
function Autocast:lower_outputs(node)
  for position, output in ipairs(node.outputs) do
    local is_statistic = position > 1 and node.family == "normalization"
    if self:is_float(output) and not is_statistic then
      self.graph:set(output, { dtype = self.lower })
      self.lowered[output] = true
      if output.is_output and node.owner then self.graph:redirect(output, self:cast(output, false, node)) end
    end
  end
end

---@param node opcost.GraphNode
function Autocast:note_scalars(node)
  local source = stored.passed_on(node)
  if source and self:is_scalar(source) then self.scalars[node.outputs[1]] = true end
end

---Follows what the model itself computes in float32, from its cast up to its cast down.
---@param node opcost.GraphNode
function Autocast:note_widened(node)
  local result = node.outputs[1]
  if not result or self.converted[result] or self.lowered[result] then return end
  for _, input in ipairs(node.inputs) do
    local has_own_16_bits = self.converted[input] and self.lowered[input]
    if has_own_16_bits or self.widened[input] then self.widened[result] = true end
  end
end

---@param node opcost.GraphNode
function Autocast:run(node)
  local class = self:class_of(node)
  local is_lowered = class == "lower"
  if not class then
    is_lowered = self:keeps_lowered(node)
  elseif is_lowered or not policy.widens_itself(node.family, node.kind, self.lower) then
    self:cast_inputs(node, is_lowered)
  end
  nodes.keep_outputs(self.graph, node)
  if is_lowered then self:lower_outputs(node) end
  self:note_scalars(node)
  self:note_widened(node)
end

---A misspelt kind would otherwise give the figures of PyTorch's own lists.
---@param graph opcost.EditableGraph
---@param option string
---@param kind string
local function check_present(graph, option, kind)
  local only = { [kind] = option }
  for _, node in ipairs(graph:nodes()) do
    if policy.class_of(node.family, node.kind, only) then return end
  end
  error(("%s=%s matches no op; give a family, or one such as normalization:layer"):format(option, kind), 0)
end

---@param graph opcost.EditableGraph
---@param params table
---@return table<string, autocast.Class> # PyTorch's lists, with the kinds that the user has moved
local function classes_of(graph, params)
  local classes = {}
  for kind, class in pairs(policy.CLASSES) do classes[kind] = class end
  for _, class in ipairs { "lower", "float32" } do
    for _, moved in ipairs(params[class]) do
      check_present(graph, class, moved)
      for kind in pairs(policy.CLASSES) do
        if kind:match("^[^:]*") == moved then classes[kind] = class end
      end
      classes[moved] = class
    end
  end
  return classes
end

---@param graph opcost.EditableGraph
---@param lower string
---@param params table
return function(graph, lower, params)
  local autocast = setmetatable({
    graph = graph,
    lower = lower,
    classes = classes_of(graph, params),
    converted = convert(graph, "float32"),
    lowered = {},
    widened = {},
    scalars = {},
    weight_casts = {},
    weight_of = stored.finder(graph),
  }, Autocast)
  for _, node in ipairs(graph:nodes()) do autocast:run(node) end
  graph:note(("Autocast to %s: weights and inputs are float32, and the weights are cast at every step."):format(lower))
end
