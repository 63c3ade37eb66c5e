return {
  { "opcost:Serve", { "i64[8,1]" }, gives = { "i64[8,1]" }, ops = 0 },
}
