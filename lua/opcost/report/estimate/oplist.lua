-- TensorFlow's OpPerformanceList, in binary.

---@type opcost.Format
return function(out, report) out.write(report:oplist()) end
