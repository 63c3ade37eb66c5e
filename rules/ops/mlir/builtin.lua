-- The ops of MLIR's own dialects that surround a model: constants, returns and branches between blocks.
local constants = require("ops.constants")
local free = require("families.free")

-- These names include their prefix, and hold under either dialect that ops/dialects.lua gives them.
local rules = require("opcost.rules").new {}

rules:op("arith:constant", { shape = constants.shape, cost = constants.cost })
rules:op("func:return", { shape = function() end, cost = free.control })

-- The text declares the type of its result.
rules:op("tensor:extract", { cost = free.control })

-- The branch that ends a function's first block owns all the others.
rules:op({ "cf:br", "cf:cond_br", "cf:switch" }, {
  shape = function(op, ctx)
    local blocks = op.attrs.blocks
    if not blocks then return end
    local outputs = ctx:enter(blocks, blocks.inputs, { returns = true, guess = "each block counts once" })
    return table.unpack(outputs)
  end,
  cost = free.control,
})

return rules
