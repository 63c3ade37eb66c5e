local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

local IMAGE, ROWS = "f32[n,3,h,w]", "f32[n,8]"
local WINDOW = { kernel_shape = { 3, 3 }, pads = { 1, 1, 1, 1 } }

-- An op of each family: its type, inputs and attributes.
local OPS = {
  { "MatMul", { "f32[b,m,k]", "f32[k,n]" } },
  { "Gemm", { "f32[k,m]", "f32[k,n]", "f32[n]" }, { transA = 1 } },
  { "Einsum", { "f32[b,m,k]", "f32[b,k,n]" }, { equation = "bmk,bkn->bmn" } },
  { "Conv", { "f32[n,c,h,w]", "f32[k,c,3,3]" }, WINDOW },
  { "ConvTranspose", { "f32[n,c,h,w]", "f32[c,k,2,2]" }, { strides = { 2, 2 } } },
  { "Attention", { "f32[b,h,q,d]", "f32[b,h,t,d]", "f32[b,h,t,v]" } },
  { "LSTM", { "f32[t,b,i]", "f32[1,20,i]", "f32[1,20,5]" }, { hidden_size = 5 } },
  { "Add", { "f32[n,c]", "f32[c]" } },
  { "QuantizeLinear", { ROWS, "f32[]" } },
  { "BatchNormalization", { IMAGE, "f32[3]", "f32[3]", "f32[3]", "f32[3]" } },
  { "InstanceNormalization", { IMAGE, "f32[3]", "f32[3]" } },
  { "GroupNormalization", { IMAGE, "f32[3]", "f32[3]" }, { num_groups = 3 } },
  { "LayerNormalization", { "f32[n,c]", "f32[c]" } },
  { "Softmax", { "f32[n,c]" } },
  { "MaxPool", { IMAGE }, WINDOW },
  { "GlobalAveragePool", { IMAGE } },
  { "ReduceLogSumExp", { IMAGE, "i64[2]={0,2}" } },
  { "CumSum", { ROWS, "i64[]={0}" } },
  { "TopK", { "f32[n,c]", "i64[1]={1}" } },
  { "Transpose", { IMAGE } },
  { "Concat", { ROWS, "f32[m,8]" }, { axis = 0 } },
  { "Pad", { ROWS, "i64[4]={1,1,1,1}" } },
  { "Gather", { "f32[v,d]", "i64[n]" } },
  { "ScatterND", { "f32[v,d]", "i64[n,1]", "f32[n,d]" } },
  { "Resize", { IMAGE, "", "f32[4]={1,1,2,2}" }, { mode = "linear" } },
  { "DFT", { "f32[b,n,2]" } },
}

local function without_ranks(inputs)
  local unranked = {}
  for i, input in ipairs(inputs) do unranked[i] = input:find("=") and input or input:gsub("%[.*%]", "[*]") end
  return unranked
end

for _, case in ipairs(OPS) do
  local op, inputs, attrs = table.unpack(case)

  describe(op, function()
    it("never does negative work, nor less as a dim grows", function()
      local samples = roofline:vary(op, inputs, attrs, { sizes = { 1, 2, 3, 16, 17, 255, 256 } })
      assert.never_negative(samples)
      assert.never_falls(samples)
    end)

    it("is marked when its dims are not bound", function()
      assert.costs({ inaccurate = true, unknown_shapes = true }, roofline:op(op, inputs, attrs))
    end)

    it("is marked when its ranks are unknown", function()
      assert.costs({ inaccurate = true }, roofline:op(op, without_ranks(inputs), attrs, { outputs = { "f32[*]" } }))
    end)
  end)
end

describe("a malformed op record", function()
  local function refuses(message, op, inputs, attrs)
    assert.error_matches(function() roofline:op(op, inputs, attrs, { outputs = { "f32[2,2]" } }) end, message, 1, true)
  end

  it("is refused with the input that it lacks", function()
    refuses("input 2 is missing", "MatMul", { "f32[2,2]" })
  end)

  it("is refused with the attribute that it lacks", function()
    refuses("attribute 'kernel_shape' is missing", "MaxPool", { "f32[1,1,2,2]" })
  end)

  it("is refused with the kind of attribute that it needs", function()
    refuses("attribute 'perm' must be a list of integers", "Transpose", { "f32[2,2]" }, { perm = 1 })
  end)

  it("is refused where an attribute is a number and not a name", function()
    local heads = { "f32[1,1,2,2]", "f32[1,1,2,2]", "f32[1,1,2,2]" }
    refuses("attribute 'update_rule' must be a string", "LinearAttention", heads, { update_rule = 1 })
  end)

  it("is refused with the rank that it needs", function()
    refuses("rank 3 or more expected, got float32[2,2]", "Conv", { "f32[2,2]", "f32[2,2]" })
  end)

  it("is refused with an axis that it does not have", function()
    refuses("axis 5 is out of range for rank 2", "Softmax", { "f32[2,2]" }, { axis = 5 })
  end)
end)
