-- The two tables of a rotary position embedding: the cosines, and the sines in the next input.
local api = require("opcost.rules")
local measure = require("families.operands")

local angles = {}

---Says that each token reads only its own row of the tables.
---@param work opcost.Work
---@param cosines opcost.Tensor
---@param tokens integer of all the sequences
function angles.read_rows(work, cosines, tokens)
  local used = api.product(tokens, cosines:dim(-1))
  local bytes = math.min(measure.bytes(cosines, used), cosines.bytes)
  work.read = work.read or {}
  work.read[cosines.position] = bytes
  work.read[cosines.position + 1] = bytes
end

return angles
