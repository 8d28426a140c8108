"""True size: a person's build and a garment's size chart in centimetres, and how the one fits the other."""

from sartor.sizes.chart import chosen_sizes, parse_chart, read_chart
from sartor.sizes.report import Landing, SizeReport, Span
from sartor.sizes.size import Build, Size

__all__ = ["Build", "Landing", "Size", "SizeReport", "Span", "chosen_sizes", "parse_chart", "read_chart"]
