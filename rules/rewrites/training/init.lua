-- One training step from a forward graph: the loss, the backward pass and the optimiser's update. See docs/training.md.
return require("rewrites.training.define") {}
