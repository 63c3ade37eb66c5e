-- One training step from a forward graph: the loss, the backward pass and the optimiser's update. See docs/training.md.
--
-- define.lua has the steps, in this order:
--   weight_inputs.lua, weights.lua  choose the weights that are trained;
--   record.lua                      walks forward, and keeps a tape of the ops that a gradient passes through;
--   loss.lua                        adds the loss;
--   backward.lua                    walks the tape back, and hands each op, as a step.lua, to its rule in gradients/;
--   optimizers.lua                  adds the update.
return require("rewrites.training.define") {}
