-- The backward rules, by family or op. Each starts the kernels that PyTorch's autograd does, and reads what that saves.
local collectives = require("rewrites.training.gradients.collectives")
local contractions = require("rewrites.training.gradients.contractions")
local copies = require("rewrites.training.gradients.copies")
local indexing = require("rewrites.training.gradients.indexing")
local rows = require("rewrites.training.gradients.rows")

---@type table<string, training.Rule>
return {
  product = contractions.product,
  convolution = contractions.convolution,
  attention = require("rewrites.training.gradients.attention"),
  recurrent = contractions.recurrent,
  elementwise = require("rewrites.training.gradients.elementwise"),
  normalization = rows.normalization,
  softmax = rows.softmax,
  reduction = rows.reduction,
  scan = rows.scan,
  sort = indexing.sort,
  pool = indexing.pool,
  resize = indexing.resize,
  gather = indexing.gather,
  scatter = indexing.scatter,
  body = require("rewrites.training.gradients.bodies"),
  container = copies.container,
  copy = copies.copy,
  view = copies.view,
  ["opcost:AllGather"] = collectives.all_gather,
  ["opcost:AllReduce"] = collectives.all_reduce,
  ["opcost:Replicate"] = collectives.replicate,
}
