import weakref

from sartor.images import PhotoFile
from sartor.sample import PERSON
from sartor.web.workroom import Workroom


def test_a_kept_photo_is_opened_once_and_its_pixels_go_when_it_does():
    room = Workroom(None)
    key = room.photos.keep(PhotoFile.read(PERSON))
    photo = weakref.ref(room.opened((room.photos.get(key), 512))[0])
    assert room.opened((room.photos.get(key), 512))[0] is photo()
    room.photos.pop(key)
    assert photo() is None
