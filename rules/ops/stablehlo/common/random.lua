-- Counter-based generators of random bits.
local elementwise = require("families.elementwise")
local operands = require("ops.stablehlo.common.operands")
local p = require("families.primitives")

local random = {}

---An op that returns a new state, and then the random words.
---@param op opcost.Op
---@return opcost.Work
function random.bits(op) return elementwise(op, p.random, operands.output(op, 2)) end

---Threefry, which returns two words for each pair of counters.
---@param op opcost.Op
---@return opcost.Work
function random.pairs(op) return elementwise(op, 2 * p.random) end

return random
