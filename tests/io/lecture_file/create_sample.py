"""Rewrite the version 2 sample: python -m tests.io.lecture_file.create_sample

It is the version 1 sample with a value for each newer key. After a release, only add to it.
"""

import copy
import json

from regviz.io.lecture_file.files import parse_and_validate_lecture, serialize_lecture
from tests.support.lecture_helpers import VERSION_1_SAMPLE, VERSION_2_SAMPLE


def build_sample_json():
    sample = json.loads(VERSION_1_SAMPLE.read_bytes()) | {"version": 2}
    apartments, all_settings = sample["scenes"]
    apartments |= {
        "when": "{lambda} == 20",
        "otherwise": {"en": "λ is now {lambda}.", "vi": "Bây giờ λ bằng {lambda}."},
        "steps": [
            {
                "text": {"en": r"Now \(w = \value{coefficient:1}\).", "vi": "Hệ số đã co lại."},
                "when": "0 < {coefficient:1} < {coefficient:1 lambda=20}",
                "otherwise": {"en": "The slope has not shrunk."},
                "previous_curve": True,
                "scene": copy.deepcopy(apartments["scene"]) | {"ridge_lambda": 60.0},
            }
        ],
    }
    sample["scenes"].append(
        {"words": {"en": {"title": "Summary"}}, "text_only": True, "scene": {"dataset": 0}}
    )
    scene = all_settings["scene"]
    scene |= {"hyperparameters": {"components": 1.0}, "models": {"svd": "pcr"}}
    scene["chosen_features"] = [1]
    scene["overlays"]["pins"].append(
        {"degree": 2, "penalty": {"kind": "chosen-subset", "features": [1]}}
    )
    sample["datasets"][2]["basis"] = "legendre"
    scene["view"] |= {"data_view": "residuals", "calculation_lines": 2}
    scene["overlays"]["posterior"] = True
    scene["demos"] |= {"assumed_sigma": 0.75, "q": 1.5, "leakage_features": 3}
    sample["datasets"][1]["unused"] = 0
    sample["unused"] = [
        {
            "names": ["c"],
            "positions": [0, 1, 3, 2],
            "values": [[1.0], [2.0], [None], [4.0], [5.0], [6.0]],
            "incomplete_rows": [[100.0, None, 1.5, 7.0]],
            "incomplete_offsets": [2],
            "incomplete_held_out": [True],
        }
    ]
    return sample


if __name__ == "__main__":
    lecture = parse_and_validate_lecture(json.dumps(build_sample_json()).encode())
    VERSION_2_SAMPLE.write_bytes(serialize_lecture(lecture))
