-- What a fit minimises for one measurement: its absolute relative error, made smooth at zero and robust to outliers.
local loss = {}

local sqrt = math.sqrt

-- Errors below this count by their square. It is about what a repeated measurement differs by.
local SMOOTH_BELOW = 0.02
-- Beyond this log ratio the error grows as a logarithm, so that one time in the wrong unit cannot drag the fit.
local TAIL = 0.5

---A residual whose square is the loss.
---@param log_ratio number log(predicted / measured)
---@return number residual
---@return number derivative by `log_ratio`
function loss.residual(log_ratio)
  -- To second order this is exp(log_ratio) - 1, the relative error.
  local bend = sqrt(log_ratio * log_ratio + TAIL * TAIL)
  local err = log_ratio + TAIL * (bend - TAIL)
  local err_slope = 1 + TAIL * log_ratio / bend

  local size = sqrt(err * err + SMOOTH_BELOW * SMOOTH_BELOW)
  local root = sqrt(size + SMOOTH_BELOW)
  return err / root, err_slope * root / (2 * size)
end

loss.SMOOTH_BELOW = SMOOTH_BELOW

return loss
