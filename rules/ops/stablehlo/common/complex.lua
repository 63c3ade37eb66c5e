-- Complex dtypes and those of their parts.
local complex = {}

local PARTS = { complex64 = "float32", complex128 = "float64" }
local PAIRS = { float32 = "complex64", float64 = "complex128" }

---@param dtype string
---@return string # a real dtype is its own part
function complex.part_of(dtype) return PARTS[dtype] or dtype end

---@param dtype string
---@return string?
function complex.pair_of(dtype) return PAIRS[dtype] end

return complex
