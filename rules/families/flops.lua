local FLOPS_PER_MAC = 2 -- a multiply and an add

---All the operations of some work, as a float, which cannot wrap.
---@param work opcost.Work
---@return number
return function(work) return 1.0 * FLOPS_PER_MAC * (work.macs or 0) + (work.ops or 0) end
