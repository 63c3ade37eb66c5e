-- What Inductor makes of each op.
local product = require("opcost.rules").product
local roles = require("families.roles")

-- From Inductor's lowering.py: larger windows are left to PyTorch's own kernels.
local MOST_UNROLLED_TAPS = 25

---@alias inductor.Form
---| "view" other indices of the same data
---| "pointwise" each result comes from the matching inputs
---| "indexed" each result comes from other places
---| "reduction" of rows to values
---| "rescaling" a reduction of rows that is then applied to them
---| "extern" a library's kernel
---| "free" it reads no data

---@class inductor.Op
---@field node opcost.GraphNode
---@field index integer in running order
---@field family string?
---@field geometry table
---@field form inductor.Form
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
---@return inductor.Form
local function form_of(node, geometry)
  local family, kind, result = node.family, geometry.kind, node:output(1)
  local form = FORMS[family] or "extern"
  if form == "free" then return form end
  if node.phase == "update" then return "extern" end -- the optimizer is not compiled
  if not (result and result.bits > 0) then return "extern" end -- such as an op on a list
  if form == "rescaling" and not node.source then return "extern" end
  if family == "view" and (node:output(2) or not node.viewed) then return "extern" end
  if family == "copy" and VIEWS[kind] then return "view" end
  if family == "gather" and is_one_fixed_index(node.operands.indices) then return "view" end
  if family == "copy" and PLAIN_COPIES[kind] then return "pointwise" end
  if family == "normalization" and kind == "batch" then return "pointwise" end
  if family == "pool" and product(geometry.kernel) > MOST_UNROLLED_TAPS then return "extern" end
  return form
end

---Plain numbers and lists of sizes are compiled in. A fill and a copy's target only lend their shapes.
---@param op inductor.Op
---@return opcost.GraphTensor[]
local function sources_of(op)
  local node, sources = op.node, {}
  if op.form == "view" then return { node.viewed or node.source } end
  if op.form == "free" or op.geometry.kind == "fill" then return sources end
  local target = op.family == "copy" and node.overwritten
  for _, input in ipairs(roles.all_inputs(node)) do
    local compiled_in = input.value ~= nil and not input.parameter
    if not compiled_in and input ~= target then table.insert(sources, input) end
  end
  return sources
end

---@param graph opcost.EditableGraph
---@return inductor.Op[] ops in running order; each is also found by its node
return function(graph)
  local ops = {}
  for index, node in ipairs(graph:nodes()) do
    local geometry = node.geometry or {}
    local op = { node = node, index = index, family = node.family, geometry = geometry, form = form_of(node, geometry) }
    op.sources = sources_of(op)
    op.reads = {}
    for _, source in ipairs(op.sources) do op.reads[source] = true end
    ops[index] = op
    ops[node] = op
  end
  return ops
end
