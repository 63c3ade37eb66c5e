return { extends = "rtx4090-datasheet" }
