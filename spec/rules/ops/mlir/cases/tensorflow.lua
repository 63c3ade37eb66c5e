-- The ops with which TensorFlow's MLIR dialects wrap a region. The region's own ops carry the cost.

---A function from a matrix `%x` to the matrix `%y` that the body defines.
local function main(body)
  return ([[
    !m = tensor<2x3xf32>
    func.func @main(%%x: !m) -> !m {
      %s
      return %%y : !m
    }]]):format(body)
end

local function device_region(op)
  return main(([[
    %%y = "%s"() ({
      %%a = "tf.Neg"(%%x) : (!m) -> !m
      "tf_device.return"(%%a) : (!m) -> ()
    }) {device = "/device:GPU:0"} : () -> !m]]):format(op))
end

local EXECUTOR = main [[
  %y = tf_executor.graph {
    %b, %done = tf_executor.island {
      %a = "tf.Neg"(%x) : (!m) -> !m
      tf_executor.yield %a : !m
    }
    tf_executor.fetch %b : !m
  }]]

local function wrapper(op, text)
  return { op, text = text, gives = { "f32[2,3]" }, ops = 0, read = 0, written = 0, totals = { ops = 6 } }
end

local function terminator(op)
  return { op, { "f32[2,3]" }, dialect = "tensorflow", gives = {}, ops = 0, read = 0, written = 0 }
end

return {
  wrapper("tf_device:cluster", device_region("tf_device.cluster")),
  wrapper("tf_device:launch", device_region("tf_device.launch")),
  wrapper("tf_executor:graph", EXECUTOR),
  wrapper("tf_executor:island", EXECUTOR),
  terminator("tf_device:return"),
  terminator("tf_executor:yield"),
  terminator("tf_executor:fetch"),
}
