-- Written by `opcost fit`.
return {
  extends = "b200-sxm",
}
