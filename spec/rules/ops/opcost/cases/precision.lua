local cost = require("spec.support.function_costs")

return {
  -- A comparison for the row's largest magnitude, and then the scaling.
  { "opcost:Quantize", { "f32[8,4]" }, { dtype = "int8" }, gives = { "i8[8,4]" }, ops = 32 * (1 + cost.quantize) },
}
