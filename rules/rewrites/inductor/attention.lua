-- Attention that a model spells out, which Inductor replaces with a fused kernel. Its patterns (fuse_attention.py) are
-- a product, a scale by a plain number, a softmax and a second product. A mask may follow a scale that divides.

local HALF_BITS = 16 -- in float32 it matches nothing, unless TF32 is allowed

-- What may stand between the steps.
local PASSING = { cast = true, dropout = true }

---@param op inductor.Op
---@return boolean
local function only_passes_on(op)
  return op.family == "view" or PASSING[op.geometry.computes] == true
end

---Adds the ops to a chain up to the next one that computes.
---@param ops inductor.Op[]
---@param chain inductor.Op[] changed in place
---@return inductor.Op? # nil if a result on the way is used elsewhere too
local function extend(ops, chain)
  local op
  repeat
    local result = chain[#chain].node:output(1)
    op = result and ops[result.sole_consumer]
    if not op or op.index <= chain[#chain].index then return nil end
    table.insert(chain, op)
  until not only_passes_on(op)
  return op
end

---@param op inductor.Op?
---@return boolean
local function is_scale(op)
  if not op or op.geometry.scalars ~= 1 then return false end
  return op.geometry.computes == "multiply" or op.geometry.computes == "divide"
end

---@param ops inductor.Op[]
---@param scores inductor.Op a product
---@return inductor.Op[]? chain, boolean? masked
local function find_chain(ops, scores)
  local chain = { scores }
  local scale = extend(ops, chain)
  if not (scale and is_scale(scale)) then return nil end
  local softmax = extend(ops, chain)
  local masked = softmax ~= nil and softmax.geometry.computes == "add" and scale.geometry.computes == "divide"
  if masked then softmax = extend(ops, chain) end
  if not (softmax and softmax.geometry.kind == "softmax" and softmax.geometry.inner == 1) then return nil end
  local sum = extend(ops, chain)
  if not (sum and sum.family == "product" and sum.geometry.k == scores.geometry.n) then return nil end
  if sum.node.source ~= chain[#chain - 1].node:output(1) then return nil end
  return chain, masked
end

---Makes a chain one extern kernel, whose sizes are the hint `attention` of its last op.
---@param graph opcost.EditableGraph
---@param chain inductor.Op[]
---@param masked boolean?
local function replace(graph, chain, masked)
  local scores, sum = chain[1].geometry, chain[#chain]
  local nodes = {}
  for i, op in ipairs(chain) do
    op.form = "extern"
    nodes[i] = op.node
  end
  graph:group(sum.node, nodes)
  local geometry = {
    batch = scores.batch,
    heads = 1,
    kv_heads = 1,
    q_length = scores.m,
    kv_length = scores.n,
    head_size = scores.k,
    value_size = sum.geometry.n,
    mask = masked,
    element_bits = HALF_BITS,
  }
  graph:hint(sum.node, { attention = { fields = geometry } })
end

---@param graph opcost.EditableGraph
---@param ops inductor.Op[]
return function(graph, ops)
  for _, op in ipairs(ops) do
    local query = op.family == "product" and op.node.source
    if query and query.bits == HALF_BITS and op.geometry.batch > 1 then
      local chain, masked = find_chain(ops, op)
      if chain then replace(graph, chain, masked) end
    end
  end
end
