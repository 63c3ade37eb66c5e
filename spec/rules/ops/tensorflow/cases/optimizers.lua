-- Optimiser updates. Each reads the gradient, and reads and writes the variable and each tensor of its state.
local cost = require("spec.support.function_costs")
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local VARIABLE, HANDLE = "f32[10,4]", "resource[]<f32[10,4]>"
local SPARSE_GRADIENT, INDICES = "f32[3,4]", "i32[3]"

local AVERAGE = 3 -- a * m + b * g
local SQUARES = 1 + AVERAGE -- the same of g * g
local STEP = cost.sqrt + 1 + cost.divide + 2 -- x - rate * g / (sqrt(v) + epsilon)
local SHRINK = 4 + cost.divide -- sign(x) * max(|x| - l1, 0) / l2
local FTRL = 3 * 2 + 1 + 2 * cost.sqrt + SHRINK

local DENSE = { "Apply", "ResourceApply" }
local EVERY_FORM = { "Apply", "ResourceApply", "SparseApply", "ResourceSparseApply" }

-- `updated` counts the variable and its state. `inputs` names the others. `weight` is operations for each element.
local METHODS = {
  { "GradientDescent", DENSE, updated = 1, inputs = "rate gradient", weight = 2 },
  { "ProximalGradientDescent", EVERY_FORM, updated = 1, inputs = "rate l1 l2 gradient", weight = 2 + SHRINK },
  { "Momentum", EVERY_FORM, updated = 2, inputs = "rate gradient momentum", weight = 2 + 2 },
  { "KerasMomentum", { "ResourceApply", "ResourceSparseApply" },
    updated = 2, inputs = "rate gradient momentum", weight = AVERAGE + 1 },
  { "Adagrad", EVERY_FORM, updated = 2, inputs = "rate gradient", weight = 2 + STEP },
  { "AdagradV2", EVERY_FORM, updated = 2, inputs = "rate epsilon gradient", weight = 2 + STEP },
  { "ProximalAdagrad", EVERY_FORM, updated = 2, inputs = "rate l1 l2 gradient", weight = 2 + STEP + SHRINK },
  { "AdagradDA", EVERY_FORM, updated = 3, inputs = "gradient rate l1 l2 step", weight = 1 + 2 + cost.sqrt + SHRINK },
  { "Adadelta", EVERY_FORM,
    updated = 3, inputs = "rate rho epsilon gradient", weight = 2 * SQUARES + cost.sqrt + 2 + STEP },
  { "RMSProp", EVERY_FORM, updated = 3, inputs = "rate rho momentum epsilon gradient", weight = SQUARES + STEP + 2 },
  { "CenteredRMSProp", EVERY_FORM,
    updated = 4, inputs = "rate rho momentum epsilon gradient", weight = AVERAGE + SQUARES + 2 + STEP + 2 },
  { "Ftrl", EVERY_FORM, updated = 3, inputs = "gradient rate l1 l2 power", weight = FTRL },
  { "FtrlV2", EVERY_FORM, updated = 3, inputs = "gradient rate l1 l2 shrinkage power", weight = FTRL + 2 },
  { "Adam", DENSE,
    updated = 3, inputs = "power1 power2 rate beta1 beta2 epsilon gradient", weight = AVERAGE + SQUARES + STEP },
  { "AdamWithAmsgrad", { "ResourceApply" },
    updated = 4, inputs = "power1 power2 rate beta1 beta2 epsilon gradient", weight = AVERAGE + SQUARES + 1 + STEP },
  -- v = max(beta2 * v, |g|); x -= rate * m / (v + epsilon)
  { "AdaMax", DENSE,
    updated = 3, inputs = "power1 rate beta1 beta2 epsilon gradient", weight = AVERAGE + 3 + 3 + cost.divide },
  -- Two signs, and then x -= rate * g * (alpha + decay * s), or x -= rate * g * exp(base * decay * s).
  { "AddSign", DENSE, updated = 2, inputs = "rate alpha decay beta gradient", weight = AVERAGE + 2 + 5 },
  { "PowerSign", DENSE, updated = 2, inputs = "rate base decay beta gradient", weight = AVERAGE + 2 + 4 + cost.exp },
}

local function row_of(form, method)
  local sparse, resource = form:find("Sparse"), form:find("Resource")
  local tensors = { gradient = sparse and { SPARSE_GRADIENT, INDICES } or { VARIABLE }, step = { "i64[]" } }
  local inputs = kit.times(method.updated, resource and HANDLE or VARIABLE)
  for name in method.inputs:gmatch("%S+") do inputs = kit.join(inputs, tensors[name] or { "f32[]" }) end
  local touched = sparse and 3 * 4 or 10 * 4
  return {
    form .. method[1],
    inputs,
    gives = resource and {} or { VARIABLE },
    ops = touched * method.weight,
    read = (method.updated + 1) * touched * 4,
    written = method.updated * touched * 4,
  }
end

local rows = {}
for _, method in ipairs(METHODS) do
  for _, form in ipairs(method[2]) do rows[#rows + 1] = row_of(form, method) end
end
return rows
