-- Cost rules, and parts of them, that ops of several topics share.
local api = require("opcost.rules")
local copy = require("families.copy")
local counted = require("families.operands")
local elementwise = require("families.elementwise")
local free = require("families.free")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")

local input = operands.input

local costs = {}

costs.ZERO_TEST = p.compare + p.select -- operations that choose a result by comparing with zero

---The result is the same memory as the first input.
---@param op opcost.Op
---@return opcost.Work
function costs.view(op) return free.view(op) end

---A rule that reads every input and writes every output.
---@param kind string one of the copy family's
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
function costs.copy(kind)
  return function(op) return copy.whole(op, kind) end
end

---A rule that reads only the elements that it returns.
---@param op opcost.Op
---@return opcost.Work
function costs.slice(op) return copy.slice(op) end

---A rule that does that many operations for each element of an input, or else of the result.
---@param weight number
---@param i integer? that input
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
function costs.per_element(weight, i)
  return function(op) return elementwise(op, weight, i and input(op, i)) end
end

---A rule that counts the op's traffic and no arithmetic.
---@param reason string? why the op is marked as a guess
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
function costs.traffic_only(reason)
  return function() return { inaccurate = reason } end
end

costs.file_access = costs.traffic_only("the time of reading or writing a file is not counted")
costs.coding = costs.traffic_only("the time of decoding or encoding depends on the data, and is not counted")

---A string's length is data, so each counts as a short one.
---@param op opcost.Op
---@return opcost.Work
function costs.strings(op) return elementwise(op, p.hash, op:input(1)) end

---The elements in one row of a tensor, that is, past its leading dims.
---@param tensor opcost.Tensor
---@param leading integer
---@return integer
function costs.row_elements(tensor, leading)
  local extents = counted.dims(tensor)
  return counted.span(extents, math.max(leading, 0) + 1, #extents)
end

---Makes a scatter's work that of `elements` places, if its updates are fewer and are broadcast to them.
---@param work opcost.Work
---@param updates opcost.Tensor
---@param elements integer
---@param row integer adjacent elements among them
---@return opcost.Work
function costs.broadcast_updates(work, updates, elements, row)
  local geometry = work.geometry
  local repeats = counted.share(elements, updates.elements)
  if not geometry or repeats <= 1 then return work end
  geometry.elements = elements
  geometry.row = row
  geometry.rows = counted.share(elements, row)
  work.ops = api.product(work.ops, repeats)
  if geometry.in_place then
    local touched = counted.bytes(updates, elements)
    work.written = touched
    work.read = api.sum(updates.bytes, geometry.combines and touched or 0)
  end
  return work
end

---Leaves the outputs from `first` on out of the work: they are scratch space whose size is the kernel's choice.
---@param op opcost.Op
---@param work opcost.Work
---@param first integer
---@return opcost.Work
function costs.without_scratch(op, work, first)
  local outputs = op.outputs
  local bytes = 0
  for i = 1, math.min(first - 1, #outputs) do
    bytes = bytes + outputs[i].bytes
  end
  work.written = bytes
  work.output_bytes = bytes
  return work
end

---Says that the op's output, if it has one, is its first input, updated in place.
---@param op opcost.Op
---@param work opcost.Work
---@return opcost.Work
function costs.in_place(op, work)
  if op:output(1) then
    work.alias = 1
    work.launches = work.launches or 1
  end
  return work
end

---An update in place of `written` tensors of the size of `operand`, which reads `read` such tensors.
---@param op opcost.Op
---@param operand opcost.Tensor
---@param weight number operations per element
---@param read integer
---@param written integer
---@return opcost.Work
function costs.update(op, operand, weight, read, written)
  local work = elementwise(op, weight, operand)
  if not work.geometry then return work end
  work.geometry.full = read
  work.dtype = operand.dtype
  work.read = api.product(read, operand.bytes)
  work.written = api.product(written, operand.bytes)
  return costs.in_place(op, work)
end

-- The operations per element of what `fused_ops` may name, besides the elementwise ops.
local FUSED = {
  BiasAdd = 0, -- the families count it as `bias`
  FusedBatchNorm = p.scaled_add,
  GeluApproximate = p.gelu_tanh,
  GeluExact = p.gelu,
  _FusedHardSwish = p.hard_sigmoid + p.multiply,
  _MklSwish = p.swish,
}

---What Grappler's remapper has fused into a product or a convolution. A bias is the first input after the weights.
---@param op opcost.Op
---@param ctx opcost.Context
---@return table geometry with `bias` and `epilogue`
function costs.fused(op, ctx)
  local geometry = { epilogue = 0 }
  for _, name in ipairs(op.attrs.fused_ops or {}) do
    if name == "BiasAdd" then geometry.bias = op:input(3) or true end
    local weight = FUSED[name] or ctx.weights[name] or p.add
    geometry.epilogue = geometry.epilogue + weight
  end
  return geometry
end

return costs
