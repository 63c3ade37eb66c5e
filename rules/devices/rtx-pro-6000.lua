-- Written by `opcost fit`.
return {
  extends = "rtx-pro-6000-spec",
}
