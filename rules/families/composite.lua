-- Ops that do the work of a family several times, such as the layers of a recurrent network.
local flops_of = require("families.flops")
local sum = require("opcost.rules").sum

---The work has the counts of all the parts, and the rest from the most expensive one. Its geometry says how many
---`repeats` there are, and what `share` of the operations it describes.
---@param parts opcost.Work[] one or more
---@return opcost.Work
local function composite(parts)
  local main, macs, ops = parts[1], 0, 0
  for _, part in ipairs(parts) do
    if flops_of(part) > flops_of(main) then main = part end
    macs = sum(macs, part.macs or 0)
    ops = sum(ops, part.ops or 0)
  end
  if #parts == 1 then return main end

  local own_flops = flops_of(main)
  main.macs, main.ops = macs, ops
  if main.geometry then
    main.launches = #parts
    main.geometry.repeats = #parts
    main.geometry.share = own_flops > 0 and own_flops / flops_of(main) or 1 / #parts
  end
  return main
end

return composite
