"""Settings that fit the tiny models."""

MODEL = {"size": (128, 96), "mlp_width": 32}
TRAINING = {"batch": 2, "accumulation": 1, "workers": 0, "sample_steps": 1, "warm_up": 1, "learning_rate": 0.003}


def changes(model=None, **training):
    return {"model": MODEL | (model or {}), "training": TRAINING | training}
