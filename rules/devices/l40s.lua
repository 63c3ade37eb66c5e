-- Written by `opcost fit`.
return {
  extends = "l40s-spec",
}
