import numpy as np

from sartor.arrays import pixel_grid
from sartor.body.fitting import JOINT_ERROR
from sartor.body.model import body_model
from sartor.body.raster import rasterise
from sartor.perception.person import REGION, Person
from sartor.skeleton import Skeleton
from sartor.view import View
from tools.figures.standing import standing_figure

SKIN = np.float32([0.4, 0.28, 0.22])


class Figure:
    """A flat person of just a body's outline, to be dressed from the inside out."""

    def __init__(self, rows=400):
        picture, body = standing_figure(np.random.default_rng(1), rows, variety=0)
        self.skeleton = Skeleton({n: mark[:2] for n, mark in body.marks.items() if n.split("_")[-1] in JOINT_ERROR})
        shape, faces = picture.size[::-1], body_model().faces
        self.across, self.down = np.moveaxis(self.skeleton.locate(pixel_grid(shape)), -1, 0)
        self.trunk = rasterise(body.vertices, faces[(body_model().either_arm < 0.5)[faces].all(1)], shape).covered
        self.labels, self.colours = np.zeros(shape, int), np.full((*shape, 3), 0.9, np.float32)
        self.wear("skin", rasterise(body.vertices, faces, shape).covered, SKIN)

    def wear(self, region, where, colour):
        self.labels[where], self.colours[where] = REGION[region], colour
        return self

    def block(self, top, hem, half=0.42):
        return (self.down > top) & (self.down < hem) & (np.abs(self.across) < half)

    def in_legwear(self, colour, hem=2.6):
        return self.wear("bottom", self.trunk & self.block(0.8, hem, 1), colour)

    @property
    def person(self):
        chances, sure = np.eye(len(REGION), dtype=np.float32)[self.labels], dict.fromkeys(self.skeleton.joints, 1.0)
        return Person(View.whole(self.labels.shape), self.colours, chances, self.skeleton, dict.fromkeys(sure, 0), sure)
