-- onnxruntime's collectives. The cases' device has no links, so they are marked.
local X, BYTES = "f32[8,4]", 32 * 4
local FOUR = { group_size = 4 }

return {
  { "com.microsoft:AllReduce", { X }, gives = { X }, ops = 32, marked = true },
  { "com.microsoft:AllGather", { X }, FOUR, gives = { "f32[8,16]" }, written = 4 * BYTES, marked = true },
  { "com.microsoft:AllToAll", { X }, FOUR, gives = { X }, ops = 0, written = BYTES, marked = true },
}
