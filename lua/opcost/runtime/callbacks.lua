-- Cost rules that a host has written in C. Each is a rule set of its own, on top of those before it.
local native = require("opcost.runtime.native")
local sources = require("opcost.runtime.sources")

local callbacks = {}

---@type table<table, string> by rule set: the identity of the callback that it was made for, and its op
local made_for = setmetatable({}, { __mode = "k" })

---@param op string
---@param identity string
---@param rule function
---@param adjusts boolean it takes the work of the layers below
function callbacks.add(op, identity, rule, adjusts)
  local function adjust(asked, ctx) return rule(asked, ctx:base(asked)) end
  local set = require("opcost.rules").new { name = "callback" }
  set:cost(op, adjusts and adjust or rule)
  local place = #sources.rules() + 1
  for _, call in ipairs(set.registrations) do
    call.where = "callback:" .. place
  end
  made_for[set] = identity .. op
  sources.add_rules(set)
end

---@param op string
---@param identity string
function callbacks.remove(op, identity)
  local list = sources.rules()
  for i = #list, 1, -1 do
    if made_for[list[i]] == identity .. op then
      table.remove(list, i)
      return sources.set_rules(list)
    end
  end
  native.fail("argument", ("no such callback has been added for '%s'"):format(op))
end

return callbacks
