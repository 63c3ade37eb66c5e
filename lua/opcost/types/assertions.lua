---@meta
-- What opcost.spec adds to busted's `assert`.

---@class luassert.internal
---@field costs fun(fields: table<string, any>, node: opcost.Node|table) the node, or the totals, has these values
---@field gives fun(tensors: (string|opcost.TensorSpec)[], node: opcost.Node) these are all the node's outputs
---@field runs fun(ops: string[], report: table) these are the types of all the report's nodes, in order
---@field never_negative fun(samples: opcost.SpecSample[]) no count or time is below 0
---@field never_falls fun(samples: opcost.SpecSample[], fields?: string[]) no work falls as a dim grows
