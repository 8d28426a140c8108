"""What lets the layers over `Tailor` be tested in milliseconds."""

import io
import socket
from contextlib import contextmanager
from threading import Thread

from PIL import Image

from sartor import Fit, Result, SartorError, Tailor
from sartor.fit import MEASUREMENTS
from sartor.images import read_photo
from sartor.results import report
from sartor.sizes.size import check_size
from sartor.web.app import create_app
from sartor.web.server import server_for

BLACK = (0, 0, 0)


def swatch(colour, size=(96, 128)):
    """A PNG file of one colour."""
    file = io.BytesIO()
    Image.new("RGB", size, colour).save(file, "PNG")
    return file.getvalue()


def colours(picture):
    """The person's and the garment's, in a picture of the `Painter`."""
    with Image.open(picture) as image:
        return image.getpixel((0, 0)), image.getpixel((0, image.height - 1))


@contextmanager
def serving(tailor, key=None):
    """The real server on a free loopback port. Gives its URL."""
    server = server_for(create_app(tailor, key))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := Thread(target=server.run, args=[[listener]])).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


class Painter(Tailor):
    """Paints the person's lower half in the garment's colour. Nobody is in a black photo, and no hem passes 0.5."""

    def __init__(self, seen=None):
        super().__init__(device="cpu")
        self.seen, self.calls = seen, []

    def check(self, *arguments, **options):
        self.measure(*arguments, **options)

    def measure(self, photo, *, person_index=None):
        if not (photo := read_photo(photo, "person")).pixels.any():
            raise SartorError(f"Found no person in {photo.name}; choose one with --person-index.")
        return self.seen

    def try_on(self, person, garment, fit=None, **options):
        check_size(options.get("size"), options.get("build"), fit)
        self.measure(person)
        pixels, product = read_photo(person, "person").pixels.copy(), read_photo(garment, "garment")
        pixels[len(pixels) // 2 :] = product.pixels[0, 0]
        self.calls.append((product.name, fit, options))
        asked, own = (fit or Fit()).asked(), dict.fromkeys(MEASUREMENTS, 0.0)
        achieved = {name: min(value, 0.5) for name, value in (own | asked).items()}
        image = Image.fromarray(pixels)
        return Result(image, Image.new("L", image.size), "top", report(asked, own, asked, achieved))
