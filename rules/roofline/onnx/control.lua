-- ONNX's branches, loops, sequences and optionals.
local attribute = require("shapes.onnx.operands")
local copy = require("families.copy")
local free = require("families.free")
local operands = require("families.operands")

local rules = require("opcost.rules").new { dialect = "onnx" }

-- The shape rules enter the bodies, whose nodes carry the cost.
rules:cost({ "If", "Loop", "Scan", "SequenceMap" }, function(op)
  local work = free.control()
  if not (op.attrs.body or op.attrs.then_branch) then work.inaccurate = "the body is not given" end
  return work
end)

-- A sequence or an optional refers to its tensors and does not copy them.
rules:cost({
  "SequenceEmpty", "SequenceConstruct", "SequenceInsert", "SequenceErase", "SequenceAt", "SequenceLength",
  "OptionalHasElement",
}, free.control)
rules:cost({ "Optional", "OptionalGetElement" }, function(op) return free.view(op) end)

---@param op opcost.Op
---@param kind string
---@param whole opcost.Tensor
---@param sequence opcost.Tensor
---@return opcost.Work
local function through_sequence(op, kind, whole, sequence)
  local length = sequence.value
  local work = copy.along(op, kind, attribute.integer(op, "axis", 0), length and length[1] or 1)
  if work.geometry then work.geometry.elements, work.read, work.written = whole.elements, whole.bytes, whole.bytes end
  return work
end

rules:cost("SplitToSequence", function(op)
  local whole = operands.input(op, 1)
  local work = through_sequence(op, "split", whole, operands.output(op))
  work.output_bytes = whole.bytes
  return work
end)

rules:cost("ConcatFromSequence", function(op)
  return through_sequence(op, "concat", operands.output(op), operands.input(op, 1))
end)

return rules
