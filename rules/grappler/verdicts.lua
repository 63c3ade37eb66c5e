-- The ways in which TensorFlow's estimator says that it does not know.
local verdicts = {}

--- No arithmetic; every input is read and every output written.
---@param reason string
---@return opcost.Work
function verdicts.fallback(reason)
  return { inaccurate = reason }
end

--- With this reason, the report names the op among those that lack a rule.
---@return opcost.Work
function verdicts.unruled()
  return verdicts.fallback("no cost rule")
end

--- Every figure is 0.
---@param reason string
---@return opcost.Work
function verdicts.refused(reason)
  return { read = 0, written = 0, output_bytes = 0, inaccurate = "TensorFlow refuses " .. reason }
end

--- For an op that lacks an operand which TensorFlow reads without a check, and crashes.
---@return opcost.Work
function verdicts.incomplete()
  return verdicts.fallback("an operand is missing")
end

--- Marks the work if a shape was guessed. The core does so by itself only for what a rule measures.
---@param work opcost.Work
---@param guessed boolean?
---@return opcost.Work
function verdicts.mark(work, guessed)
  if guessed then
    work.unknown_shapes = true
    work.inaccurate = work.inaccurate or "a shape is unknown or does not suit the op"
  end
  return work
end

return verdicts
