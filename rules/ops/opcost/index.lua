-- The file that has each op of the domain `opcost`: those that the shipped rewrites add.
return {
  ["opcost:AllGather"] = "collectives",
  ["opcost:AllReduce"] = "collectives",
  ["opcost:AllToAll"] = "collectives",
  ["opcost:Quantize"] = "precision",
  ["opcost:ReduceScatter"] = "collectives",
  ["opcost:Transfer"] = "collectives",
}
