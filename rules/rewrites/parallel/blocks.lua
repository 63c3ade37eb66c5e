-- The parts of a graph that lie between its layers, which are the products with stored weights. The core of an
-- attention is one such block, an MLP's activation is another, and the whole residual stream is a third. What depends
-- on no layer, such as a mask, is in none.
local data_inputs = require("rewrites.common.nodes").data_inputs
local stored = require("rewrites.common.stored")

local blocks = {}

---@class parallel.Layer: rewrites.Layer
---@field input opcost.GraphTensor
---@field divided? "columns"|"rows"

---@class parallel.Block
---@field nodes opcost.GraphNode[] in order, with the layers that lead into it
---@field exits parallel.Layer[] the layers that read it, and do not lead back into it
---@field parent? parallel.Block that it has been joined to

---@class parallel.Structure
---@field nodes opcost.GraphNode[]
---@field reads table<opcost.GraphNode, opcost.GraphTensor[]> the inputs whose elements each reads
---@field layers table<opcost.GraphNode, parallel.Layer>
---@field blocks parallel.Block[] by the order of their last nodes, so that the residual stream comes after those in it
---@field block_of table<opcost.GraphTensor, parallel.Block> which may since have been joined to another
---@field weight_of fun(tensor: opcost.GraphTensor): opcost.GraphTensor?

-- Where weights are inputs, so are caches. These have a dim for the batch and one for the heads.
local LEAST_CACHE_RANK = 4

---@param node opcost.GraphNode
---@param weight_of fun(tensor: opcost.GraphTensor): opcost.GraphTensor?
---@return parallel.Layer?
local function as_layer(node, weight_of)
  if node.family ~= "product" then return nil end
  local geometry, operands = node.geometry --[[@as table]], node.operands
  if geometry.k == 1 or not (operands.source and operands.weights) then return nil end
  local layer = stored.layer(node, weight_of) --[[@as parallel.Layer?]]
  if not layer then return nil end
  local is_input = not (layer.weight.weight or layer.weight.parameter)
  if is_input and geometry.batch > 1 and operands[layer.weights_role].rank >= LEAST_CACHE_RANK then return nil end
  layer.input = operands[layer.input_role]
  return layer
end

local PREPARES = { elementwise = true, copy = true, view = true }

---A tensor counts as a weight too if it is made of weights alone, as by quantising, scaling or joining them.
---@param graph opcost.EditableGraph
---@param nodes opcost.GraphNode[]
---@param reads table<opcost.GraphNode, opcost.GraphTensor[]>
---@return fun(tensor: opcost.GraphTensor): opcost.GraphTensor? # the first stored weight that it is made of
local function weight_finder(graph, nodes, reads)
  local find_stored, origins = stored.finder(graph), {}
  if #graph:parameters() == 0 then return find_stored end -- every input would count, and so every result
  local function weight_of(tensor)
    if origins[tensor] ~= nil then return origins[tensor] or nil end
    return find_stored(tensor)
  end
  local function first_weight(inputs)
    local first = weight_of(inputs[1])
    if not first then return nil end
    for i = 2, #inputs do
      if not (inputs[i].absent or weight_of(inputs[i])) then return nil end
    end
    return first
  end
  for _, node in ipairs(nodes) do
    if PREPARES[node.family] and reads[node][1] then
      local origin = first_weight(reads[node]) or false
      for _, output in ipairs(node.outputs) do origins[output] = origin end
    end
  end
  return weight_of
end

---The blocks are a union-find structure, with path splitting.
---@param block parallel.Block?
---@return parallel.Block? # the one that it is part of
local function root_of(block)
  if not block then return nil end
  local parent = block.parent
  while parent do
    block.parent = parent.parent or parent
    block, parent = parent, parent.parent
  end
  return block
end

---Joins the blocks that a node reads.
---@param inputs opcost.GraphTensor[]
---@param block_of table<opcost.GraphTensor, parallel.Block>
---@return parallel.Block?
local function join_inputs(inputs, block_of)
  local joined
  for _, input in ipairs(inputs) do
    local block = root_of(block_of[input])
    joined = joined or block
    if block and block ~= joined then block.parent = joined end
  end
  return joined
end

---@param structure parallel.Structure
---@param node_blocks table<opcost.GraphNode, parallel.Block>
local function fill_blocks(structure, node_blocks)
  for _, node in ipairs(structure.nodes) do
    local layer = structure.layers[node]
    local read = layer and root_of(structure.block_of[layer.input])
    local own = root_of(node_blocks[node])
    if read and read ~= own then table.insert(read.exits, layer) end
    if own then table.insert(own.nodes, node) end
  end
  for _, node in ipairs(structure.nodes) do
    local block = root_of(node_blocks[node])
    if block and block.nodes[#block.nodes] == node then table.insert(structure.blocks, block) end
  end
end

---@param graph opcost.EditableGraph
---@return parallel.Structure
function blocks.find(graph)
  local structure = { nodes = graph:nodes(), reads = {}, layers = {}, blocks = {}, block_of = {} }
  for _, node in ipairs(structure.nodes) do structure.reads[node] = data_inputs(node) end
  structure.weight_of = weight_finder(graph, structure.nodes, structure.reads)
  local node_blocks = {}
  for _, node in ipairs(structure.nodes) do
    structure.layers[node] = as_layer(node, structure.weight_of)
    local new_block = structure.layers[node] and { nodes = {}, exits = {} }
    local block = new_block or join_inputs(structure.reads[node], structure.block_of)
    if block then
      node_blocks[node] = block
      for _, output in ipairs(node.outputs) do
        if not output.absent then structure.block_of[output] = block end
      end
    end
  end
  fill_blocks(structure, node_blocks)
  return structure
end

return blocks
