import base64
import io
import json
import os
import socket
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from stand_ins import BLACK, Painter, colours, serving, swatch

from sartor import Fit, SartorError
from sartor.sample import PERSON
from sartor.web import fits, limits, workroom
from sartor.web.refusals import Refusal
from sartor.web.server import serve

KEY = "0123456789abcdef"
GREY, RED = (99, 99, 99), (255, 0, 0)
PAIR = {"person": ("me.png", swatch(GREY)), "garment": ("red.png", swatch(RED))}
UPLOAD = b'--b\r\nContent-Disposition: form-data; name="photo"; filename="a"\r\n\r\n'


@pytest.fixture(scope="module")
def painter():
    return Painter()


@pytest.fixture(scope="module")
def client(painter):
    with serving(painter) as url, httpx2.Client(base_url=url, timeout=60) as client:
        yield client


def picture(response):
    return io.BytesIO(base64.b64decode(response.json()["image"].partition(",")[2]))


def refusal(response):
    assert response.json().keys() == {"name", "message"}
    return response.status_code, response.json()["name"]


def unfinished(client, framing, body):
    """The status that answers an upload whose end is never sent."""
    head = f"POST /v1/photos HTTP/1.1\r\nHost: localhost\r\nContent-Type: multipart/form-data; boundary=b\r\n{framing}"
    with socket.create_connection(("127.0.0.1", client.base_url.port), timeout=30) as connection:
        connection.sendall(head.encode() + b"\r\n\r\n" + body)
        return int(connection.recv(100).split()[1])


def test_try_on_gives_the_marked_picture_the_report_and_the_command(client):
    files = PAIR | {"garment": ("C:\\tops\\-it's red.png", swatch(RED))}
    response = client.post("/v1/try-on", files=files, data={"fit": '{"hem": "hip"}', "output_format": "png"})
    assert colours(picture(response)) == (GREY, RED)
    assert b"DigitalSourceType" in Image.open(picture(response)).info["xmp"]
    assert response.json()["report"]["hem_left"]["asked"] == 0
    assert response.json()["command"] == "sartor try me.png './-it'\"'\"'s red.png' --hem=0.0 -o try-on.png"


def test_the_picture_alone_is_what_save_writes(client, painter, tmp_path):
    response = client.post("/v1/try-on", files=PAIR | {"fit": b'{"sleeve": 1}'}, headers={"Accept": "image/webp"})
    images = (Image.open(io.BytesIO(data)) for _, data in PAIR.values())
    painter.try_on(*images, Fit(sleeve=1)).save(tmp_path / "out.webp")
    assert (response.headers["content-type"], response.content) == ("image/webp", (tmp_path / "out.webp").read_bytes())


def test_max_side_reduces_the_picture(client):
    files = PAIR | {"person": swatch(GREY, (600, 800))}
    assert Image.open(picture(client.post("/v1/try-on", files=files, data={"max_side": "400"}))).size == (300, 400)


def test_measure_gives_what_python_does(tailor):
    with serving(tailor) as url:
        seen = httpx2.post(f"{url}/v1/measure", files={"person": PERSON.read_bytes()}, timeout=120).json()
    assert (seen["measurements"], Fit(**seen["fit"])) == (tailor.measure(PERSON).values, tailor.measure(PERSON).fit)


def test_each_category_is_offered_only_what_it_takes(client):
    top, bottom = (client.get("/v1/controls").json()["fits"][name] for name in ("top", "bottom"))
    assert ("rise" in top["controls"], top["controls"]["hem"]["least"]) == (False, -0.5)
    assert (list(bottom["controls"]), bottom["styles"]) == (["hem", "rise", "ease"], {"tuck": ["out", "in"]})
    assert list(bottom["controls"]["hem"]["names"]) == ["thigh", "knee", "midi", "ankle"]


def test_a_chart_comes_back_in_centimetres_or_is_refused_by_its_own_name(client):
    sizes = client.post("/v1/chart", files={"chart": b"Size;Half chest (in)\nM;20,5"}).json()["sizes"]
    assert sizes == [{"name": "M", "chest": 104.14}]
    assert client.post("/v1/chart", files={"chart": ("tee.csv", b"a,b")}).json()["message"].startswith("tee.csv needs")


@pytest.mark.parametrize(
    ("files", "data", "expected", "told"),
    [
        ({"person": PAIR["person"]}, {}, (422, "InvalidRequest"), "garment"),
        ({"garment": PAIR["garment"]}, {"person": "http://127.0.0.1:1/me.jpg"}, (422, "InvalidRequest"), "person"),
        ({"garment": PAIR["garment"]}, {"person_id": "1"}, (404, "NotFound"), "upload it again"),
        (PAIR, {"hem": "0"}, (422, "InvalidRequest"), "hem"),
        (PAIR, {"fit": ["{}", "{}"]}, (422, "InvalidRequest"), "more than once"),
        (PAIR, {"fit": "{"}, (422, "InvalidFit"), "JSON"),
        (PAIR, {"fit": '{"hme": 0}'}, (422, "InvalidFit"), "fit.hme"),
        (PAIR, {"fit": '{"hem": -0.9}'}, (422, "InvalidFit"), "from -0.5"),
        (PAIR, {"size": "M:length=70cm"}, (422, "Unusable"), "pass height"),
        (PAIR | {"person": ("a.txt", b"text")}, {}, (415, "NotAPicture"), "a.txt"),
        (PAIR | {"person": PERSON.read_bytes()[:9000]}, {}, (422, "Unusable"), "whole"),
        (PAIR | {"person": swatch(BLACK)}, {}, (422, "Unusable"), "with person_index"),
    ],
)
def test_a_mistake_gets_its_status_and_cause(client, files, data, expected, told):
    response = client.post("/v1/try-on", files=files, data=data)
    assert refusal(response) == expected
    assert told in response.json()["message"]


def test_the_frameworks_own_errors_have_the_same_shape(client):
    assert refusal(client.get("/v1/photos/1")) == (405, "MethodNotAllowed")
    assert refusal(client.get("/static/nothing")) == (404, "NotFound")
    broken = client.post("/v1/try-on", content=b"x", headers={"Content-Type": "multipart/form-data"})
    assert refusal(broken) == (400, "BadRequest")
    assert refusal(client.post("/v1/try-on", json={})) == (422, "InvalidRequest")


@given(
    st.dictionaries(
        st.sampled_from(list(fits.UNSET)),
        st.recursive(
            st.floats() | st.integers() | st.text() | st.booleans(), lambda inner: st.dictionaries(st.text(), inner)
        ),
        max_size=2,
    )
)
def test_any_json_is_a_fit_or_a_refusal(values):
    try:
        assert isinstance(fits.parse_fit(json.dumps(values)), Fit)
    except Refusal as error:
        assert error.name == "InvalidFit"


def test_a_kept_photo_serves_until_it_is_dropped_and_each_upload_has_its_own_id(client):
    mine, theirs = (client.post("/v1/photos", files={"photo": PAIR["person"]}).json()["id"] for _ in "ab")
    assert client.delete(f"/v1/photos/{theirs}").status_code == 204
    for key, status in ((mine, 200), (theirs, 404)):
        response = client.post("/v1/try-on", files={"garment": PAIR["garment"]}, data={"person_id": key})
        assert response.status_code == status


def test_kept_photos_stay_in_bounded_memory_and_off_the_disk(monkeypatch):
    monkeypatch.setattr(workroom, "KEPT_MEGABYTES", 5)
    monkeypatch.setattr(tempfile, "TemporaryFile", None)  # which a spooled upload calls to move to disk
    files = {"photo": swatch(GREY) + os.urandom(2 * 2**20)}
    with serving(Painter()) as url, httpx2.Client(base_url=url) as client:
        keys = [client.post("/v1/photos", files=files).json()["id"] for _ in range(3)]
        assert [client.delete(f"/v1/photos/{key}").status_code for key in keys] == [404, 204, 204]


def test_an_upload_that_is_too_large_or_too_slow_is_refused_before_it_ends(client, monkeypatch):
    assert unfinished(client, f"Content-Length: {2**30}", UPLOAD) == 413
    monkeypatch.setattr(limits, "MOST_MEGABYTES", 1)
    assert unfinished(client, "Transfer-Encoding: chunked", b"fffffff\r\n" + UPLOAD + bytes(2**20)) == 413
    monkeypatch.setattr(limits, "UPLOAD_SECONDS", 0.1)
    assert unfinished(client, "Content-Length: 999", UPLOAD) == 408


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "shop.example"}, 403),
        ({"Host": "127.0.0.1.shop.example"}, 403),
        ({"Origin": "https://shop.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:80", "Origin": "http://localhost:81"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "localhost:80", "Origin": "http://localhost:80", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "[::1]:80"}, 200),
    ],
)
def test_only_the_studios_own_page_may_drive_it(client, headers, status):
    assert client.post("/v1/try-on", files=PAIR, headers=headers).status_code == status


def test_with_a_key_the_api_needs_it_under_any_name():
    with serving(Painter(), KEY) as url, httpx2.Client(base_url=url, headers={"Host": "studio.example"}) as client:
        for sent, status in (("", 401), ("Bearer wrong", 401), (f"Bearer {KEY}", 200)):
            assert client.post("/v1/try-on", files=PAIR, headers={"Authorization": sent}).status_code == status
        assert client.get("/healthz").json() == {"status": "ok"}


@pytest.mark.parametrize(
    ("host", "key", "told"), [("0.0.0.0", None, "API_KEY"), ("", None, "API_KEY"), ("::1", "a", "16")]
)
def test_it_does_not_start_without_a_good_key_where_one_is_needed(host, key, told):
    with pytest.raises(SartorError, match=told):
        serve(None, host, 0, key, False)


def test_a_port_that_is_taken_is_named(client):
    with pytest.raises(SartorError, match="another --port"):
        serve(None, "127.0.0.1", client.base_url.port, None, False)


def test_a_full_queue_says_when_to_come_back_and_stays_healthy(client, painter, monkeypatch):
    free = Event()
    monkeypatch.setattr(limits, "MOST_REQUESTS", 2)
    monkeypatch.setattr(painter, "measure", lambda photo: free.wait(60))
    with ThreadPoolExecutor(3) as pool:
        futures = [pool.submit(client.post, "/v1/try-on", files=PAIR) for _ in range(3)]
        while not any(future.done() for future in futures):
            time.sleep(0.01)
        health = client.get("/healthz")
        free.set()
    *served, refused = sorted((future.result() for future in futures), key=lambda each: each.status_code)
    assert [each.status_code for each in (health, *served)] == [200] * 3
    assert (*refusal(refused), refused.headers["retry-after"]) == (429, "Busy", "5")


def test_many_clients_each_get_their_own_answer(client):
    def request(number):
        own = (number + 1, 0, 0), (0, number, 0)
        files = {"person": swatch(own[0]), "garment": b"junk" if number % 4 == 0 else swatch(own[1])}
        while (response := client.post("/v1/try-on", files=files, data={"output_format": "png"})).status_code == 429:
            time.sleep(0.05)
        return response.status_code == 415 if number % 4 == 0 else colours(picture(response)) == own

    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(request, range(200)))


def test_the_docs_describe_the_form_and_load_nothing_from_elsewhere(client):
    body = client.get("/openapi.json").json()["paths"]["/v1/try-on"]["post"]["requestBody"]
    assert list(body["content"]) == ["multipart/form-data"]
    page = client.get("/docs")
    assert "garment_id" in page.text and "<script" not in page.text
    assert "default-src 'self'" in page.headers["content-security-policy"]
