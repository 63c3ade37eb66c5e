return { extends = "rtx5090-spec" }
