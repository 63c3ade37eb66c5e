return { extends = "rtx4090-spec" }
