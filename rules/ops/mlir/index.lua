-- The file in this folder that has each MLIR op.
return {
  ["arith:constant"] = "builtin",
  ["cf:br"] = "builtin",
  ["cf:cond_br"] = "builtin",
  ["cf:switch"] = "builtin",
  ["func:return"] = "builtin",
  ["tensor:extract"] = "builtin",
}
