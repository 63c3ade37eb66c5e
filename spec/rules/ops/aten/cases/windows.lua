local calls = require("spec.rules.ops.aten.calls")
local cost = require("spec.support.function_costs")

local list = {}

local function add(call) table.insert(list, call) end

-- Two channels of 4 along each spatial dim, and of 2 or 8 when they are halved or doubled.
for dims = 1, 3 do
  local function image(size, dtype) return ("%s[1,2%s]"):format(dtype or "f32", ("," .. size):rep(dims)) end
  local function named(text) return (text:gsub("N", dims)) end
  local function each(size) return { table.unpack({ size, size, size }, 1, dims) } end
  local x, halved, doubled = image(4), image(2), image(8)
  local with_indices = halved .. "; " .. image(2, "i64")
  local window = 1 << dims
  local elements, windows = 2 * window * window, 2 * window
  local linear = ({ "linear1d", "bilinear2d", "trilinear3d" })[dims]

  add { named "max_poolNd", x, kernel_size = each(2), gives = halved, ops = elements }
  add { named "max_poolNd_with_indices", x, kernel_size = { 2 }, gives = with_indices, ops = elements }
  add { named "adaptive_max_poolNd", x, output_size = each(2), gives = with_indices, ops = elements }
  add { named "avg_poolNd", x, kernel_size = each(2), gives = halved, ops = elements + windows }
  add { named "adaptive_avg_poolNd", x, output_size = each(2), gives = halved, ops = elements + windows }
  add { named "adaptive_avg_poolNd", x, output_size = each(1), gives = image(1), ops = elements + 2, when = "to one" }
  add { named "upsample_nearestNd _upsample_nearest_exactNd", x, output_size = each(8), gives = doubled,
    ops = elements * window }
  add { "upsample_" .. linear, x, output_size = each(8), gives = doubled, ops = elements * window * window * 2 }

  local gradient = "grad_output: " .. doubled
  local sizes = { 1, 2, table.unpack(each(4)) }
  add { named "upsample_nearestNd_backward _upsample_nearest_exactNd_backward", gradient, output_size = each(8),
    input_size = sizes, gives = x, ops = elements * window * 2 }
  add { "upsample_" .. linear .. "_backward", gradient, output_size = each(8), input_size = sizes, gives = x,
    ops = elements * window * window * 2 }

  if dims > 1 then
    local indices = "indices: " .. image(2, "i64")
    gradient = "grad_output: " .. halved
    add { named "_adaptive_avg_poolNd", x, output_size = each(2), gives = halved, ops = elements + windows }
    add { named "fractional_max_poolNd", x, ("random_samples: f32[1,2,%d]"):format(dims), kernel_size = each(2),
      output_size = each(2), gives = with_indices, ops = elements }
    add { named "max_poolNd_with_indices_backward", gradient, x, indices, kernel_size = each(2), stride = each(2),
      padding = each(0), gives = x, ops = elements }
    add { named "fractional_max_poolNd_backward", gradient, x, indices, kernel_size = each(2), output_size = each(2),
      gives = x, ops = elements }
    add { named "adaptive_max_poolNd_backward", gradient, x, indices, gives = x, ops = elements }
    add { named "avg_poolNd_backward", gradient, x, kernel_size = each(2), stride = each(2), padding = each(0),
      gives = x, ops = elements + windows, read = windows * 4 }
    add { named "_adaptive_avg_poolNd_backward", gradient, x, gives = x, ops = elements + windows }

    local grid = ("grid: f32[1%s,%d]"):format((",2"):rep(dims), dims)
    add { named "grid_sampler grid_sampler_Nd", "input: " .. x, grid, interpolation_mode = 0, gives = halved,
      ops = windows * window * 2 }
    add { named "grid_sampler_Nd_backward", gradient, "input: " .. x, grid, interpolation_mode = 0,
      output_mask = { true, true }, gives = x, ops = 2 * windows * window * 2 }
  end
end

local X, BOXES = "f32[1,2,4,4]", "rois: f32[3,5]"

add { "upsample_bicubic2d", X, output_size = { 8, 8 }, gives = "f32[1,2,8,8]", ops = 128 * 16 * 2 }
add { "upsample_bicubic2d_backward", "grad_output: f32[1,2,8,8]", output_size = { 8, 8 }, input_size = { 1, 2, 4, 4 },
  gives = X, ops = 128 * 16 * 2 }
add { "_upsample_bilinear2d_aa", X, output_size = { 2, 2 }, gives = "f32[1,2,2,2]", ops = 8 * 4 * 4 * 2 }
add { "_upsample_bicubic2d_aa", X, output_size = { 2, 2 }, gives = "f32[1,2,2,2]", ops = 8 * 8 * 8 * 2 }
add { "cudnn_grid_sampler", X, "grid: f32[1,2,2,2]", gives = "f32[1,2,2,2]", ops = 8 * 4 * 2 }
add { "affine_grid_generator", "theta: f32[1,2,3]", size = { 1, 2, 4, 4 }, gives = "f32[1,4,4,2]", ops = 32 * 2 * 2 }
add { "torchvision:roi_align torchvision:ps_roi_align", "input: " .. X, BOXES, sampling_ratio = 2,
  gives = "f32[3,2,1,1]", ops = 6 * 4 * 4 * 2 }
add { "torchvision:roi_pool torchvision:ps_roi_pool", "input: " .. X, BOXES, gives = "f32[3,2,1,1]; i32[3,2,1,1]",
  ops = 3 * 32, marked = true }
add { "torchvision:nms", "dets: f32[8,4]", "scores: f32[8]", gives = "i64[?]", marked = true,
  ops = 8 * (3 + 8 * (10 + cost.divide)) }

-- A transform of length n is 5 n log2(n) operations, and half as many on real numbers.
local ROWS, PLANE = 4 * 5 * 8 * 3, 5 * 32 * 5

add { "fft_fft fft_ifft", "c64[4,8]", gives = "c64[4,8]", ops = ROWS }
add { "fft_fft2 fft_ifft2 fft_fftn fft_ifftn", "c64[4,8]", gives = "c64[4,8]", ops = PLANE }
add { "_fft_c2c", "c64[4,8]", dim = { 1 }, gives = "c64[4,8]", ops = ROWS }
add { "fft_rfft fft_ihfft", "f32[4,8]", gives = "c64[4,5]", ops = ROWS // 2 }
add { "fft_rfft", "f32[4,6]", n = 8, gives = "c64[4,5]", ops = ROWS // 2, when = "padded" }
add { "fft_rfft2 fft_rfftn fft_ihfft2 fft_ihfftn", "f32[4,8]", gives = "c64[4,5]", ops = PLANE // 2 }
add { "_fft_r2c", "f32[4,8]", dim = { 1 }, onesided = true, gives = "c64[4,5]", ops = ROWS // 2 }
add { "fft_irfft fft_hfft", "c64[4,5]", gives = "f32[4,8]", ops = ROWS // 2 }
add { "fft_irfft2 fft_irfftn fft_hfft2 fft_hfftn", "c64[4,5]", gives = "f32[4,8]", ops = PLANE // 2 }
add { "_fft_c2r", "c64[4,5]", dim = { 1 }, last_dim_size = 8, gives = "f32[4,8]", ops = ROWS // 2 }
add { "stft", "f32[14]", n_fft = 8, return_complex = true, gives = "c64[5,4]", ops = ROWS // 2 + 4 * 8 }
add { "istft", "c64[5,4]", n_fft = 8, gives = "f32[6]", ops = ROWS // 2 + 4 * 8 }

return calls.rows(list)
