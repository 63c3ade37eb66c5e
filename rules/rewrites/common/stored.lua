-- Weights as ops meet them: through transposes, reshapes, broadcasts and casts, and as the inputs of bodies.
local stored = {}

local MOVES = { transpose = true, reshape = true, expand = true, slice = true, split = true, contiguous = true }

---The input that a node only moves or converts.
---@param node opcost.GraphNode
---@return opcost.GraphTensor?
function stored.passed_on(node)
  local viewed, family = node.viewed, node.family
  if viewed and (family ~= "control" or #node.inner == 0) then return viewed end
  if family ~= "copy" and family ~= "elementwise" then return nil end
  local kind = node.kind
  if MOVES[kind] or kind == "cast" then return node.source end
  return nil
end

---@param tensor opcost.GraphTensor
---@return opcost.GraphTensor? # the tensor that was moved, converted, quantised or passed into a body to make it
local function step_back(tensor)
  local producer = tensor.producer
  if not producer then return tensor.outer end
  if producer.kind == "quantize" then return producer.source end
  return stored.passed_on(producer)
end

---Whether a tensor comes from the caller, and not from the file or a node.
---@param tensor opcost.GraphTensor
---@return boolean
local function is_model_input(tensor) return not (tensor.producer or tensor.weight) end

---Makes a function that goes back from a tensor to the weight that it is a form of. A graph with no parameters, such as
---JAX's, takes its weights as inputs, so there any input counts as one.
---@param graph opcost.EditableGraph
---@param takes_weights? boolean it does so although it has parameters
---@return fun(tensor: opcost.GraphTensor): opcost.GraphTensor?
function stored.finder(graph, takes_weights)
  takes_weights = takes_weights or #graph:parameters() == 0
  local roots = {} -- by tensor: the first of its chain
  return function(tensor)
    local chain, root = {}, tensor
    while not roots[root] do
      roots[root] = root
      table.insert(chain, root)
      root = step_back(root) or root
    end
    root = roots[root]
    for _, link in ipairs(chain) do roots[link] = root end
    if root.is_argument then return nil end
    if root.weight or root.parameter then return root end
    if takes_weights and is_model_input(root) then return root end
    return nil
  end
end

---@class rewrites.Layer
---@field node opcost.GraphNode
---@field weight opcost.GraphTensor as it is stored
---@field weights_role "weights"|"source" a product may have its weights on the left
---@field input_role "weights"|"source"

---@param node opcost.GraphNode a product or a convolution
---@param weight_of fun(tensor: opcost.GraphTensor): opcost.GraphTensor?
---@return rewrites.Layer?
function stored.layer(node, weight_of)
  local operands = node.operands
  local right = weight_of(operands.weights)
  local left = node.family == "product" and weight_of(operands.source)
  local only_left_is_stored = left and right and left.weight and not right.weight -- the other is a model's input
  if left and (not right or only_left_is_stored) then
    return { node = node, weight = left, weights_role = "source", input_role = "weights" }
  end
  return right and { node = node, weight = right, weights_role = "weights", input_role = "source" }
end

return stored
