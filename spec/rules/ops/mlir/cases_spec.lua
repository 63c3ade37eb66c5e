local op_cases = require("spec.support.op_cases")

op_cases.run("mlir")
op_cases.require_all("mlir")
