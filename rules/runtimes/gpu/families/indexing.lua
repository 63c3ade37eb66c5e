-- Gathers and scatters.
local Call = require("runtimes.gpu.call")
local indexing = require("cuda.indexing")
local kernels = require("cuda.kernels")
local loops = require("cuda.loops")
local views = require("runtimes.gpu.views")

local rules = require("opcost.rules").new {}

---The rows of a small table are fetched once, however often they are picked.
---@param call gpu.Call
---@param table_bytes number
local function read_table_once(call, table_bytes)
  local picked_bytes = call.work.read
  if type(picked_bytes) ~= "number" or picked_bytes <= table_bytes then return end
  local repeated_bytes = picked_bytes - table_bytes
  call.work.read = table_bytes + repeated_bytes * call.card:evicted(table_bytes)
end

rules:family("gather", Call.rule(function(call)
  if views.try_instead_of_gather(call) then return end
  local geometry = call.geometry
  local element_bytes = call.result.bits / 8
  read_table_once(call, geometry.table_elements * element_bytes)
  call:main(indexing.gather(call.card, {
    rows = geometry.rows,
    row = geometry.row,
    elements = geometry.elements,
    element_bytes = element_bytes,
    search_weight = geometry.search_weight,
  }))
end))

---An assignment to a slice is a strided copy.
---@param call gpu.Call
---@return cuda.Kernel
local function scatter_kernel(call)
  local elements = call.geometry.elements
  if not call.geometry.slice then return indexing.by_element(call.card, elements) end
  return loops.strided(call.card, { elements = elements, element_bytes = call:element_bytes() })
end

-- Unless it works in place, a scatter first copies the whole table.
rules:family("scatter", Call.rule(function(call)
  local geometry, result = call.geometry, call.result
  local scatter = scatter_kernel(call)
  if geometry.in_place or not result then
    call:main(scatter)
    return
  end
  local update_bytes = geometry.elements * result.bits / 8
  call:main(loops.vectorized(call.card, result.elements, 0))
  call:after(kernels.moving(scatter, "scatter", update_bytes, update_bytes))
end))

return rules
