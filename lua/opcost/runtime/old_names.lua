-- The names by which rule files written for release 1.0 require the shipped helper modules.

-- Each pair is the start of an old name and the start of today's.
local RENAMED = {
  { "roofline.primitives", "families.primitives" },
  { "roofline.operands", "families.operands" },
  { "roofline.algorithms", "families.algorithms" },
  { "roofline.families.", "families." },
  { "shapes.common.", "shapes." },
}

---@param name string
---@param from integer a side of the pairs
---@param to integer the other side
---@return string?
local function translate(name, from, to)
  for _, pair in ipairs(RENAMED) do
    local start = pair[from]
    if name:sub(1, #start) == start then return pair[to] .. name:sub(#start + 1) end
  end
end

local old_names = {}

---@param old string
---@return string? # nil if it is no old name
function old_names.to_new(old) return translate(old, 1, 2) end

---@param new string
---@return string? # nil if the module was not renamed
function old_names.to_old(new) return translate(new, 2, 1) end

return old_names
