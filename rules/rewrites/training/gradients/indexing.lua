-- Ops that pick elements: gathers, scatters, sorts, pools and resizes.
local types = require("rewrites.training.types")

local indexing = {}

---Adds the gradient into zeros of the source's shape.
---@param step training.Step
---@param indices opcost.GraphTensor?
---@param elements integer how many additions there are
---@param row integer adjacent elements for each index
function indexing.scatter_back(step, indices, elements, row)
  local zeros = step:zeros_for_source()
  local sizes = { elements = elements, row = row }
  step:give("source", step:own("ScatterAdd", { zeros, step.gradient, indices }, nil, sizes))
end

---An embedding's gradient is as large as its table, as PyTorch's is by default.
---@param step training.Step
function indexing.gather(step)
  if not step:wants("source") then return end
  indexing.scatter_back(step, step:input("indices"), step.geometry.elements, step.geometry.row)
end

---The updates get the rows that they went to. The table gets the rest, or all of them if the op adds.
---@param step training.Step
function indexing.scatter(step)
  local geometry, indices = step.geometry, step:input("indices")
  local sizes = { elements = geometry.elements, row = geometry.row }
  if step:wants("updates") then
    local inputs = { step.gradient, indices or false }
    local takes_slices = geometry.axis and indices and #types.dims(indices) <= 1 -- as index_add does, which saves them
    if takes_slices then table.insert(inputs, step:input("updates")) end
    step:give("updates", step:own("ScatterGrad", inputs, step:gradient_type("updates"), sizes))
  end
  if not step:wants("source") then return end
  step:give("source", geometry.combines and step.gradient or step:aten("clone", { step.gradient }))
end

---@param step training.Step
---@return opcost.GraphTensor # where each result came from
local function saved_indices(step)
  local indices = step.outputs[2]
  if indices and not indices.absent then return indices end
  return step:side_output(types.cast(step.outputs[1], "int64"))
end

---@param step training.Step
function indexing.sort(step)
  if not step:wants("source") then return end
  indexing.scatter_back(step, saved_indices(step), types.elements(step.gradient), 1)
end

---PyTorch saves the source, though it needs only its shape.
---@param step training.Step
function indexing.pool(step)
  local geometry = step.geometry
  if geometry.gradient then return end
  geometry.gradient = true
  local inputs = { step.gradient, step:input("source"), geometry.kind == "max" and saved_indices(step) or nil }
  step:give("source", step:own("PoolGrad", inputs, step:gradient_type("source"), geometry))
end

---@param step training.Step
function indexing.resize(step)
  if not step:wants("source") then return end
  indexing.scatter_back(step, nil, step.geometry.elements * step.geometry.taps, 1)
end

return indexing
