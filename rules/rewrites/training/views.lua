-- Chains of ops that PyTorch runs as views, whether or not the file's format has views.
local types = require("rewrites.training.types")

local views = {}

local LONGEST_CHAIN = 8 -- of views that are followed
local MATRIX_RANK = 2
local VIEW_KINDS = { transpose = true, slice = true, split = true, expand = true }
local REORDERINGS = { transpose = true, reshape = true, contiguous = true }

---The tensor whose memory this one is in.
---@param tensor opcost.GraphTensor
---@return opcost.GraphTensor
function views.base(tensor)
  for _ = 1, LONGEST_CHAIN do
    local node = tensor.producer
    local viewed = node and node.family ~= "control" and (node.viewed or node.overwritten)
    if not viewed then break end
    tensor = viewed
  end
  return tensor
end

---The tensors that this one is a view of, the nearest first.
---@param tensor opcost.GraphTensor
---@return opcost.GraphTensor[]
function views.enclosing(tensor)
  local tensors = {}
  while #tensors < LONGEST_CHAIN and tensor.producer and tensor.producer.viewed do
    tensor = tensor.producer.viewed --[[@as opcost.GraphTensor]]
    table.insert(tensors, tensor)
  end
  return tensors
end

---The transposes, slices, splits and expansions that a tensor comes from, the last one first.
---@param tensor opcost.GraphTensor
---@return opcost.GraphNode[]
local function history(tensor)
  local nodes = {}
  for _ = 1, LONGEST_CHAIN do
    local node = tensor.producer
    if node and node.family == "copy" and VIEW_KINDS[node.kind] then
      table.insert(nodes, node)
      tensor = node.source
    elseif node and node.family == "view" and node.viewed then
      tensor = node.viewed
    else
      break
    end
  end
  return nodes
end

---@param perm integer[] of a transpose
---@return boolean # it puts a dim of the matrices between two of the batch, or reorders those
local function mixes_batch(perm)
  for place = 1, #perm - MATRIX_RANK do
    if perm[place] ~= place then return true end
  end
  return false
end

---Whether a batch of matrices is a part of a larger tensor, and not evenly spaced in it, as heads cut from a fused
---projection are. A batched product copies such an operand.
---@param tensor opcost.GraphTensor
---@return boolean
function views.is_uneven_part(tensor)
  local dims = types.dims(tensor)
  if #dims <= MATRIX_RANK + 1 or dims[1] == 1 then return false end
  local is_part, is_uneven = false, false
  for _, node in ipairs(history(tensor)) do
    local kind = node.kind
    if kind == "slice" or kind == "split" then is_part = true end
    if kind == "transpose" and mixes_batch(node.geometry.perm) then is_uneven = true end
  end
  return is_part and is_uneven
end

---How many times a chain of views repeats each element.
---@param tensor opcost.GraphTensor
---@return integer
function views.repeats(tensor)
  for _, node in ipairs(history(tensor)) do
    if node.kind == "expand" then
      return types.elements(node.outputs[1]) // math.max(types.elements(node.source), 1)
    end
  end
  return 1
end

---Whether a transpose has moved a tensor's last dim, so that its rows are not adjacent.
---@param tensor opcost.GraphTensor
---@return boolean
function views.has_strided_rows(tensor)
  for _, node in ipairs(history(tensor)) do
    if node.kind == "transpose" then
      local perm = node.geometry.perm
      return perm[#perm] ~= #perm
    end
  end
  return false
end

---Follows a tensor through the transposes and reshapes that are its only readers.
---@param tensor opcost.GraphTensor
---@return opcost.GraphTensor
function views.last_reordering(tensor)
  for _ = 1, LONGEST_CHAIN do
    local reader = tensor.sole_consumer
    if not reader then break end
    local reorders = reader.family == "view" or (reader.family == "copy" and REORDERINGS[reader.kind])
    if not (reorders and reader.inputs[1] == tensor and reader:output(1)) then break end
    tensor = reader.outputs[1]
  end
  return tensor
end

return views
