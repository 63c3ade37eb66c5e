-- Quantisation, as PyTorch's export flow spells it, and its imitation in training.
local define = require("ops.aten.common.forms").define
local p = require("families.primitives")
local pointwise = require("ops.aten.common.pointwise")

local rules = require("opcost.rules").new { dialect = "aten" }

for _, name in ipairs { "quantize", "dequantize" } do
  for _, scales in ipairs { "tensor", "channel", "channel_group", "token" } do
    rules:cost(define(("quantized_decomposed:%s_per_%s"):format(name, scales), pointwise.computing(name)))
  end
end

rules:cost(define([[
  fake_quantize_per_tensor_affine fake_quantize_per_tensor_affine_cachemask
  fake_quantize_per_channel_affine fake_quantize_per_channel_affine_cachemask
]], pointwise.weighing(p.quantize + p.dequantize)))

-- These first find the least and the greatest element.
rules:cost(define([[
  fused_moving_avg_obs_fake_quant _fused_moving_avg_obs_fq_helper
]], pointwise.weighing(2 * p.compare + p.quantize + p.dequantize)))

rules:cost(define([[
  fake_quantize_per_tensor_affine_cachemask_backward fake_quantize_per_channel_affine_cachemask_backward
]], pointwise.weighing(p.select)))

return rules
