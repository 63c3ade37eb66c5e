local cases = require("spec.rules.shapes.cases")

cases("the shapes of ops.onnx.logic", {
  { "gives booleans", "Less", { "i64[2]={1,5}", "i64[]={3}" }, gives = { "bool[2]={true,false}" } },
  { "picks element by element", "Where", { "bool[2]={true,false}", "i64[]={1}", "i64[2]={8,9}" },
    gives = { "i64[2]={1,9}" } },
})
