-- A placement search: which modules should a second device run, so that the model ends sooner? Equal modules of all the
-- layers move together. Each is tried on the other device, and stays there if the time falls.
--   lua5.4 place.lua llama_1b.pt2 [DEVICE] [DIM=SIZE...]
local opcost = require("opcost")

local path, device = arg[1], arg[2]
if not path then
  io.stderr:write("usage: place.lua MODEL [DEVICE] [DIM=SIZE...]\n")
  os.exit(2)
end

local engine <close> = opcost.new { device = device }
local model <close> = engine:open(path)
for i = 3, #arg do
  local name, size = arg[i]:match("^(.+)=(%d+)$")
  if not name then error(("expected DIM=SIZE, got '%s'"):format(arg[i]), 0) end
  model:bind_dim(name, math.tointeger(size))
end

---@return string[] # the scopes of the products, with `*` for a layer's number
local function candidates()
  local report <close> = model:estimate()
  local families, scopes = report:column("family"), report:column("scope")
  local patterns, seen = {}, {}
  for i = 1, report:count() do
    local pattern = families[i] == "product" and scopes[i] and scopes[i]:gsub("%.%d+%.", ".*.")
    if pattern and not seen[pattern] then
      seen[pattern] = true
      table.insert(patterns, pattern)
    end
  end
  return patterns
end

---@param at table<string, string> devices by scope
---@return number
local function milliseconds(at)
  model:clear_rewrites()
  model:rewrite("placement", { at = at })
  local report <close> = model:estimate()
  return report:summary().totals.time_ns / 1e6
end

local patterns, at = candidates(), { ["*"] = "gpu0" }
local best = milliseconds(at)
print(("%.3f ms on one device"):format(best))
for _, pattern in ipairs(patterns) do
  at[pattern] = "gpu1"
  local time = milliseconds(at)
  if time < best then
    best = time
    print(("%.3f ms with %s on the second"):format(time, pattern))
  else
    at[pattern] = nil
  end
end
