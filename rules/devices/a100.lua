-- Written by `opcost fit`.
return {
  extends = "a100-sxm",
}
