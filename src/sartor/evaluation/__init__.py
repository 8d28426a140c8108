"""Scoring an engine on a prepared set."""

from sartor.extras import require

require("eval", "Evaluation")
