-- Meshes of devices, and how tensors are split over them. src/read/mlir/dialects/sdy.h describes the attributes.
local dims = require("shapes.dims")
local fail = require("shapes.fail")

local meshes = {}

---@alias stablehlo.Axis { name: string, size: integer? }

---@param mesh any a table, or the name of a mesh that the file lacks
---@param axis stablehlo.Axis
---@return integer
local function size_of(mesh, axis)
  if axis.size then return axis.size end
  for _, defined in ipairs(type(mesh) == "table" and mesh.axes or {}) do
    if defined.name == axis.name and defined.size then return defined.size end
  end
  return fail("no mesh in the file has the axis '%s'", tostring(axis.name))
end

---How many devices some axes span.
---@param mesh any
---@param axes stablehlo.Axis[]
---@param only table<string, boolean>? the names of the axes that count; all of them by default
---@return integer
function meshes.devices(mesh, axes, only)
  local count = 1
  for _, axis in ipairs(axes) do
    if not only or only[axis.name] then count = dims.multiply(count, size_of(mesh, axis)) end
  end
  return count
end

---The same for a list that has axes for each dim.
---@param mesh any
---@param lists stablehlo.Axis[][]
---@return integer
function meshes.devices_in_all(mesh, lists)
  local count = 1
  for _, axes in ipairs(lists) do count = dims.multiply(count, meshes.devices(mesh, axes)) end
  return count
end

return meshes
