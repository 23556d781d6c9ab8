"""The cells that mark a row as training or held out."""

# What `writer.iterate_point_rows` writes in each language, and whether it means held out.
SAVED_MARKS = {
    "training row": False,
    "hàng huấn luyện": False,
    "held-out row": True,
    "hàng giữ riêng": True,
}

SPLIT_WORDS = {
    **SAVED_MARKS,
    **dict.fromkeys(("train", "training", "learn", "huấn luyện", "tập huấn luyện"), False),
    **dict.fromkeys(("test", "testing", "val", "valid", "validation", "dev"), True),
    **dict.fromkeys(("holdout", "hold-out", "held out", "held-out"), True),
    **dict.fromkeys(("kiểm tra", "tập kiểm tra", "kiểm định", "kiểm thử", "giữ riêng"), True),
}

BOOLEAN_WORDS = {
    **dict.fromkeys(("1", "true", "t", "yes", "y", "có", "đúng"), True),
    **dict.fromkeys(("0", "false", "f", "no", "n", "không", "sai"), False),
}
