-- What Inductor makes of each op, and what becomes of each result. Later steps decide from this alone.
local product = require("opcost.rules").product
local roles = require("families.roles")

local survey = {}

-- From Inductor's lowering.py: larger windows are left to PyTorch's own kernels.
local MOST_UNROLLED_TAPS = 25

---@alias compiled.Form
---| "view" other indices of the same data
---| "pointwise" each result comes from the matching inputs
---| "indexed" each result comes from other places
---| "reduction" of rows to values
---| "rescaling" a reduction of rows that is then applied to them
---| "extern" a library's kernel
---| "free" it reads no data

---@class compiled.Op
---@field node opcost.GraphNode
---@field index integer in running order
---@field family string?
---@field geometry table
---@field form compiled.Form
---@field sources opcost.GraphTensor[] the inputs whose data it reads
---@field reads table<opcost.GraphTensor, boolean> the same, as a set
---@field channels_last boolean? a convolution whose images Inductor reorders
---@field strided boolean? a reduction whose rows are not adjacent in memory

local FORMS = {
  view = "view", elementwise = "pointwise", gather = "indexed", copy = "indexed", pool = "indexed", resize = "indexed",
  reduction = "reduction", normalization = "rescaling", softmax = "rescaling", constant = "free", shape = "free",
}
local VIEWS = { transpose = true, reshape = true, slice = true, split = true, expand = true }
local PLAIN_COPIES = { copy = true, contiguous = true, fill = true }

---@param indices opcost.GraphTensor?
---@return boolean
local function is_one_fixed_index(indices)
  return indices ~= nil and indices.rank == 0 and indices.value ~= nil
end

---@param node opcost.GraphNode
---@param geometry table
---@return compiled.Form
local function form_of(node, geometry)
  local family, kind, result = node.family, geometry.kind, node:output(1)
  local form = FORMS[family] or "extern"
  if form == "free" then return form end
  if node.phase == "update" then return "extern" end -- the optimizer is not compiled
  if not (result and result.bits > 0) then return "extern" end -- such as an op on a list
  if form == "rescaling" and not node.operands.source then return "extern" end
  if family == "view" and (node:output(2) or not node.viewed) then return "extern" end
  if family == "copy" and VIEWS[kind] then return "view" end
  if family == "gather" and is_one_fixed_index(node.operands.indices) then return "view" end
  if family == "copy" and PLAIN_COPIES[kind] then return "pointwise" end
  if family == "normalization" and kind == "batch" then return "pointwise" end
  if family == "pool" and product(geometry.kernel) > MOST_UNROLLED_TAPS then return "extern" end
  return form
end

---Plain numbers and lists of sizes are compiled in. A fill and a copy's target only lend their shapes.
---@param op compiled.Op
---@return opcost.GraphTensor[]
local function sources_of(op)
  local node, sources = op.node, {}
  if op.form == "view" then return { node.viewed or node.operands.source } end
  if op.form == "free" or op.geometry.kind == "fill" then return sources end
  local target = op.family == "copy" and node.overwritten
  for _, input in ipairs(roles.all_inputs(node)) do
    local compiled_in = input.value ~= nil and not input.parameter
    if not compiled_in and input ~= target then table.insert(sources, input) end
  end
  return sources
end

---@param graph opcost.EditableGraph
---@return compiled.Op[] ops in running order; each is also found by its node
function survey.ops(graph)
  local ops = {}
  for index, node in ipairs(graph:nodes()) do
    local geometry = node.geometry or {}
    local op = { node = node, index = index, family = node.family, geometry = geometry, form = form_of(node, geometry) }
    op.sources, op.reads = sources_of(op), {}
    for _, source in ipairs(op.sources) do op.reads[source] = true end
    ops[index] = op
    ops[node] = op
  end
  return ops
end

---How a tensor is used, directly and through views of it.
---@class compiled.Uses
---@field count integer places where Inductor's decomposed ops read it
---@field returned boolean the caller or another body reads it
---@field in_memory boolean one of those or a library does
---@field windowed boolean a pool reads it
---@field activated boolean an activation reads it, which is decomposed in float32

-- Activations whose formula has their input twice.
local READS_TWICE = { silu = true, gelu = true, gelu_tanh = true, hard_swish = true, mish = true }
local GATES = { sigmoid = true, hard_sigmoid = true } -- the first halves of those, where a file spells them out

---@param uses compiled.Uses changed in place
---@param consumer compiled.Op
local function add_use(uses, consumer)
  local computes = consumer.geometry.computes
  uses.count = uses.count + ((READS_TWICE[computes] or consumer.form == "rescaling") and 2 or 1)
  if consumer.form == "extern" then uses.in_memory = true end
  if consumer.family == "pool" then uses.windowed = true end
  if READS_TWICE[computes] or GATES[computes] then uses.activated = true end
end

---@param uses compiled.Uses changed in place
---@param viewed compiled.Uses of a view of the tensor
local function add_uses_of_view(uses, viewed)
  uses.count = uses.count + viewed.count
  uses.returned = uses.returned or viewed.returned
  uses.in_memory = uses.in_memory or viewed.in_memory
  uses.windowed = uses.windowed or viewed.windowed
  uses.activated = uses.activated or viewed.activated
end

---Whether an op writes over an input or a weight, such as a cache. Other work in place is compiled as if it were not.
---@param node opcost.GraphNode
---@return boolean
local function updates_state(node)
  local target = node.overwritten
  while target and target.producer do target = target.producer.viewed end
  return target ~= nil
end

---@param ops compiled.Op[]
---@param known table<opcost.GraphTensor, compiled.Uses> of the results of later ops
---@param tensor opcost.GraphTensor
---@return compiled.Uses
local function uses_of(ops, known, tensor)
  local maker = ops[tensor.producer]
  local returned = tensor.is_output or updates_state(maker.node)
  local uses = { count = 0, returned = returned, in_memory = returned, windowed = false, activated = false }
  for _, node in ipairs(tensor.consumers) do
    local consumer = ops[node]
    if not consumer or consumer.index <= maker.index or node.owner ~= maker.node.owner then
      uses.returned, uses.in_memory = true, true
    elseif consumer.form == "view" and consumer.reads[tensor] then
      for _, view in ipairs(node.outputs) do add_uses_of_view(uses, known[view]) end
    elseif consumer.reads[tensor] then
      add_use(uses, consumer)
    end
  end
  return uses
end

---@param ops compiled.Op[]
---@return table<opcost.GraphTensor, compiled.Uses> # for every result
function survey.uses(ops)
  local known = {}
  for index = #ops, 1, -1 do
    for _, tensor in ipairs(ops[index].node.outputs) do known[tensor] = uses_of(ops, known, tensor) end
  end
  return known
end

return survey
