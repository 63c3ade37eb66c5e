-- If.
local attribute = require("ops.onnx.common.attribute")
local bodies = require("ops.onnx.common.bodies")
local fail = require("shapes.fail")
local operands = require("ops.onnx.common.operands")
local tensors = require("shapes.tensors")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input = operands.input

---@param ctx opcost.Context
---@param branch opcost.Graph
---@param guess string?
---@return opcost.TensorSpec ...
local function take(ctx, branch, guess)
  return tensors.unpack(ctx:enter(branch, {}, { returns = true, guess = guess }))
end

---The results have what the outputs of the two branches share.
---@param ctx opcost.Context
---@param then_branch opcost.Graph
---@param else_branch opcost.Graph
---@return opcost.TensorSpec ...
local function take_either(ctx, then_branch, else_branch)
  local how = { alternative = true, guess = "the branch depends on data, so the more expensive one counts" }
  local first = ctx:enter(then_branch, {}, how)
  local second = ctx:enter(else_branch, {}, how)
  if #first ~= #second then fail("one branch has %d outputs and the other %d", #first, #second) end
  local results = {}
  for i, tensor in ipairs(first) do
    results[i] = tensors.relax(tensor, second[i])
  end
  return table.unpack(results)
end

local ONLY_ONE_FITS = "the branch depends on data, and only this one fits the shapes"

rules:op("If", {
  shape = function(op, ctx)
    local condition = tensors.truth(input(op, 1))
    local then_branch = attribute.graph(op, "then_branch")
    local else_branch = attribute.graph(op, "else_branch")
    if condition == true then return take(ctx, then_branch) end
    if condition == false then return take(ctx, else_branch) end
    -- Exporters guard an op with a test of the very shapes that would not fit it.
    if not ctx:try(then_branch, {}) then return take(ctx, else_branch, ONLY_ONE_FITS) end
    if not ctx:try(else_branch, {}) then return take(ctx, then_branch, ONLY_ONE_FITS) end
    return take_either(ctx, then_branch, else_branch)
  end,
  cost = bodies.cost,
})

return rules
