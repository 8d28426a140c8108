"""The 3D body: shaping, posing, fitting it to a photo, and rasterising."""
