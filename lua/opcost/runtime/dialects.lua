-- The core's table of dialects, by name.
local native = require("opcost.runtime.native")

---@class opcost.Dialect
---@field name string
---@field opset integer for an op of its own domain that names none; 0 if it has no opsets
---@field domain_opset integer the same for an op of any other domain
---@field formerly? string the dialect that an earlier release gave these ops, whose rules still apply to them

local dialects = {
  list = native.dialects(), ---@type opcost.Dialect[]
  by_name = {}, ---@type table<string, opcost.Dialect>
}

local quoted = {}
for i, dialect in ipairs(dialects.list) do
  dialects.by_name[dialect.name] = dialect
  quoted[i] = ("'%s'"):format(dialect.name)
end

-- For messages: "'a', 'b' or 'c'".
dialects.CHOICES = table.concat(quoted, ", ", 1, #quoted - 1) .. " or " .. quoted[#quoted]

return dialects
