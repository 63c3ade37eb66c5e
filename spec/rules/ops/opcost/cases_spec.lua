local op_cases = require("spec.support.op_cases")

op_cases.run("opcost", "onnx")
op_cases.require_all("opcost")
