return { extends = "rtx5090-datasheet" }
