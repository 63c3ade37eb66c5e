-- Optionals. One refers to its tensor and does not copy it. Its value says whether it has one.
local attribute = require("ops.onnx.common.attribute")
local free = require("families.free")
local operands = require("ops.onnx.common.operands")
local tensors = require("shapes.tensors")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input = operands.input

rules:op("Optional", {
  shape = function(op)
    local x = op:input(1)
    if x then return { dtype = "optional", shape = {}, value = { 1 }, holds = { x:copy() } } end
    local declared = attribute.tensor(op, "type", attribute.OPTIONAL)
    return { dtype = "optional", shape = {}, value = { 0 }, holds = declared and { declared } }
  end,
  cost = free.first_view,
})

---From opset 18 the input may be left out, or be a plain tensor or sequence, which is always there.
---@param op opcost.Op
---@return shapes.Element
local function has_element(op)
  local x = op:input(1)
  if not x then return 0 end
  if x.dtype == "optional" or x.dtype == "unknown" then return operands.scalar(op, 1) end
  return 1
end

rules:op("OptionalHasElement", {
  shape = function(op) return { dtype = "bool", shape = {}, value = { has_element(op) } } end,
  cost = free.control,
})

rules:op("OptionalGetElement", {
  shape = function(op)
    local x = input(op, 1)
    if x.dtype == "optional" then return tensors.relax_all(x.holds or {}) end
    return x:copy()
  end,
  cost = free.first_view,
})

return rules
