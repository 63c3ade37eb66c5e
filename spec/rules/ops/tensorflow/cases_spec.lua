-- bench/op_cases/tensorflow.py checks the shapes of these cases against TensorFlow itself.
local op_cases = require("spec.support.op_cases")

op_cases.run("tensorflow")
op_cases.require_all("tensorflow")
