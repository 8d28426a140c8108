"""The ways to read a person, by name."""

from collections.abc import Callable
from functools import partial

from sartor.errors import SartorError
from sartor.images import Photo
from sartor.perception.network import Network
from sartor.perception.person import Person
from sartor.perception.seeing import see_person

PersonReader = Callable[[Photo, int | None], Person]  # the number chooses among several people


def person_reader(name: str, network: Network) -> PersonReader:
    if name == "heads":
        return partial(see_person, network)
    if name == "grounded":
        from sartor.perception.grounded import Grounded

        return Grounded(network.device).see_person
    raise SartorError(f"perception must be heads or grounded, not {name!r}.")
