-- Which decoding steps to estimate, so that a long generation takes no longer to estimate than a short one.

local MOST_SPANS = 32

---@class opcost.Step
---@field cached integer the tokens in its cache
---@field count integer the steps that it stands for: itself, and as many before it as after
---@field totals opcost.Totals once it has been estimated

---A span is odd, so a count that grows evenly with the cache adds up exactly. The first and last steps stand alone.
---@param first integer the length of the first step's cache
---@param count integer
---@return opcost.Step[]
return function(first, count)
  local last = first + count - 1
  local widest = 2 * (count // (2 * MOST_SPANS)) + 1
  local steps, start = {}, first
  while start <= last do
    local before_last = last - start
    local width = math.min(widest, before_last - 1 + before_last % 2)
    if start == first or start == last then width = 1 end
    table.insert(steps, { cached = start + width // 2, count = width })
    start = start + width
  end
  return steps
end
