local kit = require("spec.rules.ops.stablehlo.kit")

local M, MACS = "f32[4,4]", kit.SQUARE_MACS

---A file in which SQUARE stands for a product of %x with itself.
local function main(body, more)
  return (kit.main(body, more):gsub("SQUARE", function() return kit.SQUARE end))
end

local function loop(limit)
  return main(([[
    %%zero = stablehlo.constant dense<0> : !i
    %%five = stablehlo.constant dense<5> : !i
    %%k, %%y = stablehlo.while(%%n = %%zero, %%a = %%x) : !i, !open
    cond {
      %%more = stablehlo.compare LT, %%n, %s : (!i, !i) -> !b
      stablehlo.return %%more : !b
    } do {
      %%one = stablehlo.constant dense<1> : !i
      %%next = stablehlo.add %%n, %%one : !i
      %%product = SQUARE
      stablehlo.return %%next, %%product : !i, !m
    }]]):format(limit))
end

---The first branch does nothing, and the second a product.
local function branches(op, choice)
  return main(([[
    %%yes = stablehlo.constant dense<true> : !b
    %%nine = stablehlo.constant dense<9> : !i
    %%y = "stablehlo.%s"(%s) ({ stablehlo.return %%x : !m }, {
      %%product = SQUARE
      stablehlo.return %%product : !m
    }) : (!i) -> !open]]):format(op, choice))
end

local COMPOSITE = main('%y = stablehlo.composite "my.square" %x {decomposition = @square} : (!m) -> !open', [[
  func.func private @square(%x: !m) -> !m {
    %0 = SQUARE
    return %0 : !m
  }]])

local NAMED = main [[
  %y = sdy.named_computation<"square">(%x) (%unused: !m) {
    %0 = SQUARE
    sdy.return %0 : !m
  } : (!m) -> !open]]

local SCAN = main [[
  %start = stablehlo.constant dense<0.0> : tensor<4xf32>
  %y, %last = chlo.scan(%x) inits (%start) dimension=0 {
  ^bb0(%row: tensor<4xf32>, %sum: tensor<4xf32>):
    %0 = stablehlo.add %row, %sum : tensor<4xf32>
    stablehlo.return %0, %0 : tensor<4xf32>, tensor<4xf32>
  } : (!m, tensor<4xf32>) -> (!open, tensor<?xf32>)]]

local ASYNC = main [[
  %future = "stablehlo.async_start"(%x) ({
    %0 = SQUARE
    stablehlo.return %0 : !m
  }) : (!m) -> !stablehlo.future<!open>
  %y = "stablehlo.async_done"(%future) : (!stablehlo.future<!open>) -> !open]]

-- Each of the 2 devices along "x" has 2 rows, and all of the second operand.
local MANUAL = main [[
  %y = sdy.manual_computation(%x, %x) in_shardings=[<@mesh, [{"x"}, {"y"}]>, <@mesh, [{}, {}]>]
      out_shardings=[<@mesh, [{"x"}, {}]>] manual_axes={"x"} (%rows: !open, %all: !open) {
    %0 = stablehlo.dot_general %rows, %all, contracting_dims = [1] x [0] : (!open, !open) -> !open
    sdy.return %0 : !open
  } : (!m, !m) -> !open]]

local function running(op, text, macs, more)
  local row = { op, text = text, gives = { M }, ops = 0, read = 0, written = 0, totals = { macs = macs } }
  for key, value in pairs(more or {}) do row[key] = value end
  return row
end

return kit.rows {
  running("while", loop("%five"), 5 * MACS, { gives = { "i32[]={5}", M } }),
  running("while", loop("%i"), MACS, { gives = { "i32[]", M }, when = "that data ends", marked = true }),
  running("if", branches("if", "%yes"), 0),
  running("if", branches("if", "%b"), MACS, { when = "on data", marked = true }),
  running("case", branches("case", "%nine"), MACS, { when = "out of range" }),
  running("case", branches("case", "%i"), MACS, { when = "on data", marked = true }),
  running("composite", COMPOSITE, MACS),
  running("sdy:named_computation", NAMED, MACS),
  running("sdy:manual_computation", MANUAL, MACS // 2),
  running("async_start", ASYNC, MACS, { gives = { "sequence[]" } }),
  running("async_done", ASYNC, MACS),
  { "chlo:scan", text = SCAN, gives = { M, "f32[4]" }, totals = { ops = 4 * 4 } },
  { { "return", "sdy:return", "sdy:sharding_group" }, { M }, gives = {}, ops = 0, read = 0, written = 0 },
  { "sdy:mesh", {}, gives = {}, ops = 0, read = 0, written = 0 },
}
