"""The report's model (sections 4.1, 4.2 and 5): frozen SDXL inpainting and IP-Adapter, and the trained parts."""

from sartor.extras import require

require("diffusion", "The diffusion engine")

from sartor.diffusion.adapters import Adapters, DownAdapter, LabelMLP, UpAdapter  # noqa: E402

__all__ = ["Adapters", "DownAdapter", "LabelMLP", "UpAdapter"]
