-- A device holds its fits for several rule sets in `sets`. These are the keys.
local device_sets = {}

---@param name string a rule set's name or path
---@return string # the name, or that of its file or folder
function device_sets.key(name)
  local path = name:gsub("/init%.lua$", "")
  return path:match("([^/]+)/*$") or name
end

---@param device opcost.Device
---@return string # the key of the set that it is meant for
function device_sets.own_key(device) return device_sets.key(device.rules or "roofline") end

return device_sets
