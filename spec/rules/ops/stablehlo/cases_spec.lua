local op_cases = require("spec.support.op_cases")

op_cases.run("stablehlo")
op_cases.require_all("stablehlo")
