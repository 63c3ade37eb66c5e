return { extends = "rtx-pro-6000-maxq-spec" }
