local op_cases = require("spec.support.op_cases")

op_cases.run("aten")
op_cases.require_all("aten")
