-- The file that has each op of the domain `opcost`: those that the shipped rewrites add.
return {
  ["opcost:Quantize"] = "precision",
}
