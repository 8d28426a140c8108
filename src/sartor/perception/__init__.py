"""Regions, joints and garment cut-outs from photos."""
