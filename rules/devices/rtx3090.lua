return { extends = "rtx3090-spec" }
