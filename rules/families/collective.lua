-- Ops in which a group of devices exchange tensors. The figures are those of one device.
local free = require("families.free")
local p = require("families.primitives")
local rules = require("opcost.rules")
local roles = require("families.roles")

-- Whether each kind combines the elements that it receives.
local REDUCES = {
  all_reduce = true,
  reduce_scatter = true,
  all_gather = false,
  all_to_all = false,
  permute = false,
  broadcast = false,
}

---Within a group of one device, each result is its input.
---@param op opcost.Op
---@return opcost.Work
local function alone(op)
  local sources = {}
  for i = 1, math.min(#op.inputs, #op.outputs) do sources[i] = i end
  return free.view(op, sources)
end

---Each of the op's inputs is sent. A device combines its share of the elements of all the others.
---@param op opcost.Op
---@param geometry table `kind`, and `devices` in the group (nil if the file does not say); optionally `combine`, the
---operations that join two elements (an add by default), and the tensor `source`
---@return opcost.Work
local function collective(op, geometry)
  local reduces = REDUCES[geometry.kind]
  if reduces == nil then error(("no collective is called '%s'"):format(geometry.kind), 2) end
  local devices = geometry.devices
  if devices and devices < 1 then error(("1 or more devices expected, got %d"):format(devices), 0) end
  if devices == 1 then return alone(op) end

  local source = roles.assign(op, "collective", geometry).source
  local elements = 0
  geometry.bytes = 0
  for _, input in ipairs(op.inputs) do
    elements = rules.sum(elements, input.elements)
    geometry.bytes = rules.sum(geometry.bytes, input.bytes)
  end
  local work = {
    family = "collective",
    geometry = geometry,
    dtype = source and source.dtype,
    inaccurate = "the time on the link between devices is not counted",
  }
  if reduces then
    local share = devices and elements // devices or 0
    work.ops = rules.product(elements - share, geometry.combine or p.add)
  end
  return work
end

return collective
