-- Einstein summation.
local einsum = require("families.einsum")
local equations = require("shapes.einsum")
local operands = require("ops.tensorflow.common.operands")

local like = operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

---@param op opcost.Op
---@return string
local function equation_of(op) return operands.attr(op, "equation") end

rules:op({ "Einsum", "XlaEinsum" }, {
  -- Only the dims under "..." broadcast here, so those with the same letter are equal.
  shape = function(op, ctx) return like(op, equations.shape(equation_of(op), operands.inputs(op), ctx)) end,
  cost = function(op) return einsum(op, equation_of(op)) end,
})

return rules
