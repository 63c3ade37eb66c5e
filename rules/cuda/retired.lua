-- Parameters of release 1.0 that no formula reads any more. Devices and scripts may still give them.
local rules = require("opcost.rules").new {}

---@param why string
---@param defaults table<string, number> their last ones
local function retire(why, defaults)
  for name, default in pairs(defaults) do rules:param(name, default, { retired = why }) end
end

retire("measured times do not depend on it", {
  average_tap_instructions = 3.3,
  depthwise_last_loads = 0.21,
  depthwise_tiled_loads = 1.9,
  direct_tile_cycles = 39,
  gemv_depth_cycles = 0.47,
  implicit_stall_ns = 0.94,
  implicit_step_cycles = 39,
  implicit_tile_cycles = 50,
  tf32_feed_bytes = 190,
  unaligned_tile_cycles = 220,
  vector_tile_cycles = 74,
})
retire("matrix_share has taken its place", { implicit_share = 1.2, unaligned_share = 1.2 })
retire("matrix_stall_ns has taken its place", { tf32_stall_ns = 4.9, unaligned_stall_ns = 12 })
retire("flash_stall_ns has taken its place", { efficient_stall_ns = 590 })
retire("clock_share has taken its place", { far_load_cycles = 24 })

return rules
