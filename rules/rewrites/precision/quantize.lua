-- Layers with 8-bit weights and inputs, or with 4-bit weights. Each layer keeps its op and its float result, and its
-- family counts the scales (families/quantized.lua).
local Patterns = require("rewrites.common.patterns")
local floats = require("rewrites.precision.floats")
local weight_narrower = require("rewrites.precision.weights")
local nodes = require("rewrites.common.nodes")
local quantized = require("families.quantized")
local stored = require("rewrites.common.stored")
local FLOAT_BITS = require("rewrites.common.tensors").FLOAT_BITS

---@class precision.Scheme
---@field dtype string
---@field families table<string, boolean>
---@field weights_only? boolean
---@field grouped? boolean it has a scale for each group of weights, and not for each channel

---@type table<string, precision.Scheme>
local SCHEMES = {
  fp8 = { dtype = "float8e4m3fn", families = nodes.LAYER_FAMILIES },
  int8 = { dtype = "int8", families = nodes.LAYER_FAMILIES },
  int4 = { dtype = "int4", families = { product = true }, weights_only = true, grouped = true },
}

---@param tensor opcost.GraphTensor?
---@return boolean
local function is_float(tensor) return tensor ~= nil and FLOAT_BITS[tensor.dtype] ~= nil end

---@param layer rewrites.Layer
---@param skipped rewrites.Patterns?
---@return boolean
local function is_skipped(layer, skipped)
  if not skipped then return false end
  return (skipped:match(layer.node.scope) or skipped:match(layer.weight.name)) ~= nil
end

---@param graph opcost.EditableGraph
---@param scheme precision.Scheme
---@param params table
---@return rewrites.Layer[] layers that could be quantised
---@return integer total of the float ops of their families
local function find_layers(graph, scheme, params)
  local skipped, weight_of = Patterns.parse("skip", params.skip), stored.finder(graph)
  local layers, total = {}, 0
  for _, node in ipairs(graph:nodes()) do
    local operands = scheme.families[node.family] and node.operands
    if operands and is_float(operands.source) and is_float(operands.weights) then
      local layer = stored.layer(node, weight_of)
      if layer and not is_skipped(layer, skipped) then table.insert(layers, layer) end
      total = total + 1
    end
  end
  if skipped then skipped:check_used() end
  return layers, total
end

---@param graph opcost.EditableGraph
---@param dtype string
---@return fun(node: opcost.GraphNode, role: string) # quantises an operand, once for all the layers that read it
local function new_quantizer(graph, dtype)
  local results = {}
  return function(node, role)
    local tensor = node.operands[role]
    local spec = { op = "Quantize", domain = "opcost", inputs = { tensor }, attrs = { dtype = dtype } }
    results[tensor] = results[tensor] or nodes.add_conversion(graph, node, spec)
    graph:set_input(node, role, results[tensor])
  end
end

---@param node opcost.GraphNode
---@return integer # how many weights make one result
local function weights_per_channel(node)
  local geometry = node.geometry --[[@as table]]
  local count = geometry.k or node.operands.weights.elements // math.max(geometry.out_channels, 1)
  return math.max(count, 1)
end

---@param graph opcost.EditableGraph
---@param scheme precision.Scheme
---@param done integer
---@param total integer
local function note_counts(graph, scheme, done, total)
  local operands = scheme.weights_only and "weights" or "weights and inputs"
  local kinds = scheme.families.convolution and "products and convolutions" or "products"
  local note = ("%d of %d %s have %s %s."):format(done, total, kinds, scheme.dtype, operands)
  if done < total then
    note = note .. " The others are skipped, have no weights, or share them with another kind of op."
  end
  graph:note(note)
end

---A runtime keeps the small weights on a device that cannot multiply in their dtype, and widens them as it reads them.
---@param graph opcost.EditableGraph
---@param scheme precision.Scheme
---@param ctx opcost.RewriteContext
---@return precision.Scheme
local function scheme_for_device(graph, scheme, ctx)
  if scheme.weights_only or not floats.lacks_units(ctx.device, scheme.dtype) then return scheme end
  if ctx.stages.training then error(("the device has no matrix units for %s to train in"):format(scheme.dtype), 0) end
  graph:note(("The device has no matrix units for %s, so only the weights are quantised."):format(scheme.dtype))
  return { dtype = scheme.dtype, families = scheme.families, weights_only = true }
end

---@param graph opcost.EditableGraph
---@param mode string a key of SCHEMES
---@param params table
---@param ctx opcost.RewriteContext
local function run(graph, mode, params, ctx)
  local scheme = scheme_for_device(graph, SCHEMES[mode], ctx)
  local layers, total = find_layers(graph, scheme, params)
  local narrow_weight = weight_narrower(graph, scheme.dtype, layers)
  local quantize = new_quantizer(graph, scheme.dtype)
  local keeps_floats = ctx.stages.training and not scheme.weights_only -- training updates those, at every step
  local done = 0
  for _, layer in ipairs(layers) do
    local node = layer.node
    if keeps_floats or narrow_weight(layer.weight) then
      local group = scheme.grouped and params.group or weights_per_channel(node)
      if not scheme.weights_only then quantize(node, layer.input_role) end
      if keeps_floats then quantize(node, layer.weights_role) end
      graph:set(node, { attrs = { [quantized.WEIGHTS] = layer.weights_role, [quantized.GROUP] = group } })
      nodes.keep_outputs(graph, node)
      done = done + 1
    end
  end
  note_counts(graph, scheme, done, total)
  if done > 0 and #graph:parameters() == 0 then
    graph:note("The model stores no weights, so inputs are taken for them. skip=NAME leaves one as it is.")
  end
end

return { SCHEMES = SCHEMES, run = run }
