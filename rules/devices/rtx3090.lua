return { extends = "rtx3090-datasheet" }
