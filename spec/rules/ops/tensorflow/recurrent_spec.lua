local kit = require("spec.rules.tensorflow_kit")
local cost, gives = kit.cost, kit.gives

describe("TensorFlow's recurrent layers", function()
  it("put both directions of a recurrent layer side by side", function()
    local state = "f32[2,5,4]"
    local attrs = { direction = "bidirectional" }
    gives({ "f32[7,5,8]", state, state, "f32[*]" }, "CudnnRNN", { "f32[7,5,3]", state, state, "f32[288]" }, attrs)
  end)

  it("count a block LSTM up to its longest sequence", function()
    local state, vector = "f32[2,4]", "f32[4]"
    local inputs = { "i64[]={3}", "f32[5,2,3]", state, state, "f32[7,16]", vector, vector, vector, "f32[16]" }
    assert.costs({ macs = 3 * 2 * 7 * 16 }, cost("BlockLSTM", inputs, {}, 7))
  end)

  it("feed each layer of a stacked GRU from the one below", function()
    local inputs = { "f32[5,1,3]", "f32[2,1,4]", "f32[]", "f32[228]" }
    local gru = cost("CudnnRNN", inputs, { rnn_mode = "gru" }, 4)
    assert.costs({ macs = 5 * 12 * (3 + 4) + 5 * 12 * (4 + 4), inaccurate = false }, gru)
  end)
end)
