"""All that can be known before the garment is. It is kept from one garment to the next."""

from cachetools import LRUCache

from sartor.drape.changing import Change, Changing
from sartor.drape.fills import Fills, fills_for
from sartor.drape.form import Form
from sartor.drape.light import estimate_light
from sartor.drape.pockets import pocket_mouths
from sartor.drape.pressing import presses
from sartor.drape.skin_tone import usual_tone
from sartor.drape.wearer import Wearer

REMEMBERED = 3  # as many as there are categories


class Stage:
    def __init__(self, wearer: Changing) -> None:
        self.wearer, self.light = wearer, estimate_light(wearer)
        pockets = () if wearer.change.hides_pockets else tuple(pocket_mouths(wearer).values())
        self.form = Form(wearer.body, wearer.person.skeleton, wearer.hips, pockets, usual_tone(wearer), presses(wearer))
        self._fills: Fills | None = None

    def fills(self) -> Fills:
        """They are slow to make, and sewing does not need them, so it can go on meanwhile."""
        self._fills = self._fills or fills_for(self.wearer, self.light)
        return self._fills


class Stages:
    """A wearer, and the stages of their last few changes of clothes."""

    def __init__(self, wearer: Wearer) -> None:
        self.wearer = wearer
        self._stages: LRUCache[Change, Stage] = LRUCache(REMEMBERED)

    def making(self, change: Change) -> Stage:
        if change not in self._stages:
            self._stages[change] = Stage(Changing(self.wearer, change))
        return self._stages[change]
