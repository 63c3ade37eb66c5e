-- Constants, ranges and random numbers.
local broadcasts = require("ops.stablehlo.common.broadcasts")
local constants = require("ops.constants")
local copy = require("families.copy")
local elementwise = require("families.elementwise")
local fold = require("shapes.fold")
local free = require("families.free")
local operands = require("ops.stablehlo.common.operands")
local p = require("families.primitives")
local random = require("ops.stablehlo.common.random")

local rules = require("opcost.rules").new { dialect = "stablehlo", domain = "stablehlo" }

-- JAX keeps the keys and the tables of its random generators in these.
local KEY_DTYPES = { uint32 = true, uint64 = true }

---@param op opcost.Op
---@return opcost.Work
local function splat_work(op)
  if not broadcasts.is_implicit(op) then return copy.fill(op) end
  local work = free.constant(0)
  work.persistent_bytes, work.output_bytes = 0, 0
  return work
end

rules:op({ "constant", "chlo:constant", "sdy:constant" }, {
  shape = constants.shape,
  cost = function(op)
    if broadcasts.is_splat(op) then return splat_work(op) end
    if KEY_DTYPES[operands.output(op).dtype] then return free.constant(0) end
    return constants.cost(op)
  end,
})

rules:op("chlo:constant_like", { shape = operands.same_as(1), cost = copy.fill })

---Only a vector's values are followed.
---@param op opcost.Op
---@param shape shapes.Shape
---@return opcost.TensorSpec
local function iota(op, shape)
  local result = { dtype = operands.declared(op).dtype or "int32", shape = shape }
  if shape and #shape == 1 then result.value = fold.range(0, 1, shape[1], result.dtype) end
  return result
end

rules:op("iota", { shape = function(op) return iota(op, operands.declared(op).shape) end, cost = copy.fill })
rules:op("dynamic_iota", { shape = function(op) return iota(op, operands.stated_shape(op, 1)) end, cost = copy.fill })

-- Each value is drawn, scaled and shifted.
rules:op("rng", {
  shape = function(op) return operands.like(op, operands.stated_shape(op, 3)) end,
  cost = function(op)
    local draw = op.attrs.rng_distribution == "NORMAL" and p.random_normal or p.random
    return elementwise(op, draw + p.scaled_add)
  end,
})

rules:op("rng_bit_generator", { shape = operands.as_declared, cost = random.bits })

return rules
