-- The switches, such as `channels_last`, under which each model run was measured. One engine predicts them all.

---@class opcost.fit.Switches
---@field engine opcost.Engine
---@field usual table<string, number> each switch's value where a run gives none
---@field current table<string, number>
local Switches = {}
Switches.__index = Switches

---@param engine opcost.Engine
---@return opcost.fit.Switches
function Switches.new(engine)
  local usual, current = {}, {}
  for _, param in ipairs(engine:params()) do
    if param.switch then
      usual[param.name] = param.value
      current[param.name] = param.value
    end
  end
  return setmetatable({ engine = engine, usual = usual, current = current }, Switches)
end

---Sets only what differs, so that the engine runs no rule again without need.
---@param wanted? table<string, number> the others get their usual values
function Switches:set(wanted)
  for name, usual in pairs(self.usual) do
    local value = wanted and wanted[name] or usual
    if value ~= self.current[name] then
      self.engine:set_param(name, value)
      self.current[name] = value
    end
  end
end

return Switches
