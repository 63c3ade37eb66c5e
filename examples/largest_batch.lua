-- A scheduler's question: what is the largest batch that meets a deadline? The model is read once.
--   lua5.4 largest_batch.lua resnet50.onnx MILLISECONDS [DEVICE]
local opcost = require("opcost")

local MOST = 1 << 16

local path, deadline_ms, device = arg[1], tonumber(arg[2] or ""), arg[3]
if not deadline_ms then
  io.stderr:write("usage: largest_batch.lua MODEL MILLISECONDS [DEVICE]\n")
  os.exit(2)
end

local engine <close> = opcost.new { device = device }
local model <close> = engine:open(path)

---@param batch integer
---@return number
local function milliseconds(batch)
  model:bind_dim("batch", batch)
  local report <close> = model:estimate()
  return report:summary().totals.time_ns / 1e6
end

local fits, too_slow = 0, MOST + 1
while too_slow - fits > 1 do
  local batch = (fits + too_slow) // 2
  if milliseconds(batch) <= deadline_ms then
    fits = batch
  else
    too_slow = batch
  end
end
if fits == 0 then
  print("no batch is quick enough")
else
  print(("batch %d takes %.3f ms"):format(fits, milliseconds(fits)))
end
