-- MLIR's text states every type, so the shapes that these cases expect are those of their text.

---A function from a matrix `%x`, a condition `%c` and an integer `%i` to a matrix.
local function main(body)
  return ([[
    !m = tensor<2x3xf32>
    func.func @main(%%x: !m, %%c: i1, %%i: i32) -> !m {
      %s
    }]]):format(body)
end

local CONSTANT = main [[
  %w = arith.constant dense<2.0> : !m
  %y = "tf.Mul"(%x, %w) : (!m, !m) -> !m
  return %y : !m]]

local EXTRACT = [[
  func.func @main(%x: tensor<f32>) -> f32 {
    %y = tensor.extract %x[] : tensor<f32>
    return %y : f32
  }]]

local JUMP = main [[
  cf.br ^next(%x : !m)
^next(%a: !m):
  %y = "tf.Neg"(%a) : (!m) -> !m
  return %y : !m]]

local TWO_BLOCKS = [[
^first:
  %a = "tf.Neg"(%x) : (!m) -> !m
  return %a : !m
^second:
  %b = "tf.Abs"(%x) : (!m) -> !m
  return %b : !m]]

local BRANCH = main("cf.cond_br %c, ^first, ^second\n" .. TWO_BLOCKS)
local SWITCH = main('"cf.switch"(%i)[^first, ^second] {case_values = dense<1> : vector<1xi32>} : (i32) -> ()\n'
  .. TWO_BLOCKS)
local SHORT_SWITCH = main("cf.switch %i : i32, [\n default: ^first,\n 1: ^second\n]\n" .. TWO_BLOCKS)

-- Which blocks run depends on data, so each counts once and the counts are marked.
return {
  { "arith:constant", text = CONSTANT, gives = { "f32[2,3]" }, ops = 0, read = 0, written = 0 },
  { "tensor:extract", text = EXTRACT, gives = { "f32[]" }, ops = 0, read = 0, written = 0 },
  { "func:return", { "f32[2,3]" }, dialect = "tensorflow", gives = {}, ops = 0, read = 0, written = 0 },
  { "cf:br", text = JUMP, gives = { "f32[2,3]" }, totals = { ops = 6 }, marked = true },
  { "cf:cond_br", text = BRANCH, gives = { "f32[2,3]" }, totals = { ops = 6 + 6 }, marked = true },
  { "cf:switch", text = SWITCH, gives = { "f32[2,3]" }, totals = { ops = 6 + 6 }, marked = true },
  { "cf:switch", when = "in its short form", text = SHORT_SWITCH, gives = { "f32[2,3]" }, totals = { ops = 6 + 6 },
    marked = true },
}
