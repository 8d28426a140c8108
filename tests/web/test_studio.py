"""The studio in real Chromium. Most tests put a quick stand-in behind it; the first has the real tailor."""

import base64
import os
import shlex
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from stand_ins import BLACK, Painter, serving, swatch

import sartor
from sartor import Fit, SartorError
from sartor.cli import main
from sartor.sample import FOLDER, PERSON

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--use-fake-device-for-media-stream"]
DESK = {"viewport": {"width": 1440, "height": 900}, "permissions": ["camera", "clipboard-read", "clipboard-write"]}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
PATIENCE = 120_000  # milliseconds
SEND = """([type, target, name, data]) => {
    const carrier = new DataTransfer();
    carrier.items.add(new File([Uint8Array.from(atob(data), (each) => each.charCodeAt(0))], name));
    const options = {bubbles: true, cancelable: true, dataTransfer: carrier, clipboardData: carrier};
    document.querySelector(target).dispatchEvent(new (type === "drop" ? DragEvent : ClipboardEvent)(type, options));
}"""

pytestmark = pytest.mark.skipif(not (CHROMIUM or os.environ.get("CI")), reason="Chromium is not installed")
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def painter(tailor):
    return Painter(tailor.measure(PERSON))


@contextmanager
def studio(browser, tailor, device=DESK, key=None):
    with serving(tailor, key) as url, browser.new_context(**device) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: url in request.url or faults.append(request.url))
        page.goto(url)
        yield page
        assert not faults


def settle(page):
    expect(page.locator("#download")).to_be_enabled()
    expect(page.locator("#status")).to_be_empty()


def use_samples(page):
    page.get_by_role("button", name="Try the samples").click()
    settle(page)


def row(page, name):
    """Own, asked and achieved."""
    cells = page.get_by_role("row", name=name).get_by_role("cell").all_inner_texts()
    return [float(cell.replace("\N{MINUS SIGN}", "-")) if cell[-1].isdigit() else None for cell in cells]


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_dragged_hem_lands_there_and_the_command_repeats_each_download(browser, tailor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sartor, "Tailor", lambda **options: tailor, raising=False)
    Image.open(PERSON).reduce(3).save("my photo.jpg")
    Image.open(FOLDER / "tee.jpg").reduce(3).save("tee.jpg")

    def check_download():
        with page.expect_download() as download:
            page.click("#download")
        page.click("#copy")
        monkeypatch.setattr(sys, "argv", shlex.split(page.evaluate("navigator.clipboard.readText()")))
        with pytest.raises(SystemExit, match="0"):
            main()
        assert download.value.path().read_bytes() == Path(download.value.suggested_filename).read_bytes()

    with studio(browser, tailor) as page:
        page.set_input_files("#person .file", "my photo.jpg")
        page.set_input_files("#garment .file", "tee.jpg")
        settle(page)
        joints, frame = tailor.measure("my photo.jpg").keypoints, page.locator("#frame").bounding_box()
        hip, shoulder = (joints[f"left_{name}"][1] * frame["width"] / 256 for name in ("hip", "shoulder"))
        x, y = middle(page.get_by_label("Hem on the picture"))
        before = page.get_attribute("#after", "src")
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x, frame["y"] + hip - 0.25 * (hip - shoulder))
        expect(page.locator("#after")).not_to_have_attribute("src", before)  # while the button is still down
        page.mouse.up()
        settle(page)
        assert row(page, "Hem left")[1:] == [pytest.approx(-0.25, abs=0.02), pytest.approx(-0.25, abs=0.08)]
        expect(page.locator("#altered")).to_be_visible()
        check_download()

        Path("chart.csv").write_text("Size;Half chest (cm);Length\nXS;33;55\n<L>;60;72")
        page.get_by_label("Sizes").check()
        page.get_by_label("Height").fill("175")
        page.set_input_files("#chart-file", "chart.csv")
        expect(page.get_by_label("Chest of size 2")).to_have_value("120")
        page.get_by_role("button", name="Compare sizes").click()
        expect(page.locator("#rack h3")).to_have_text(["XS", "<L>"])
        expect(page.locator("#rack p")).to_have_text(["Too small at the chest", "Fits"])
        check_download()


def test_the_keyboard_alone_sets_the_fit(browser, painter):
    def tab_to(name):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator(":focus").and_(page.get_by_label(name, exact=True).or_(page.get_by_text(name))).count():
                return
        pytest.fail(f"Tab never reaches {name}")

    with studio(browser, painter) as page:
        expect(page.locator("#garment")).to_be_visible()
        for name, key in (
            ("Try the samples", "Enter"),
            ("Left cuff on the picture", "ArrowDown"),
            ("Hem: each side", "Enter"),
            ("Hem right", "ArrowLeft"),
            ("Oversized", "Space"),
        ):
            tab_to(name)
            page.keyboard.press(key)
            settle(page)
        assert painter.calls[-1][1] == Fit(sleeve=0.02, hem_right=-0.01, ease="oversized")
        page.click("#reset")
        settle(page)
        assert painter.calls[-1][1] == Fit()


def test_on_a_phone_a_finger_drags_and_the_picture_stays_in_view(browser, painter):
    with studio(browser, painter, PHONE) as page:
        use_samples(page)
        page.locator("#sleeve").scroll_into_view_if_needed()
        expect(page.locator("#after")).to_be_in_viewport(ratio=0.99)
        (x, y), touch = middle(page.get_by_label("Neck depth on the picture")), page.context.new_cdp_session(page)
        for kind, points in (("Start", [{"x": x, "y": y}]), ("Move", [{"x": x, "y": y + 99}]), ("End", [])):
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        expect(page.locator("#command")).to_contain_text("--neck-depth=0.25")  # and no deeper
        for view in ("Before and after", "Sizes"):
            page.get_by_label(view).check()
            assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_photos_come_by_paste_drop_and_camera_and_errors_are_told(browser, painter, monkeypatch):
    def send(kind, target, name, data):
        page.evaluate(SEND, [kind, target, name, base64.b64encode(data).decode()])

    with studio(browser, painter) as page:
        expect(page.locator("#garment")).to_be_visible()
        send("drop", "#garment", "<b>notes.txt", b"text")
        expect(page.get_by_role("alert")).to_contain_text("<b>notes.txt is not a picture")
        send("drop", "#garment", "red.png", swatch("red"))
        send("paste", "body", "image.png", swatch(BLACK))
        expect(page.get_by_role("alert")).to_contain_text("no person in person.png")
        page.get_by_label("Photograph the person").click()
        page.get_by_role("button", name="Take the photo").click()
        settle(page)
        expect(page.locator("#command")).to_contain_text("person.jpg red.png")
        expect(page.get_by_role("alert")).to_be_hidden()

        def two_people(photo, person_index=0):
            if person_index is None:
                raise SartorError("two.png shows 2 people; choose one with --person-index.")
            return painter.seen

        monkeypatch.setattr(painter, "measure", two_people)
        send("drop", "#person", "two.png", swatch("grey"))
        page.get_by_label("Which person").select_option("1")
        expect(page.locator("#command")).to_contain_text("--person-index=1")


def test_it_asks_for_the_key_and_gets_over_an_expired_photo_and_a_lost_connection(browser, painter):
    key = "0123456789abcdef"
    with studio(browser, painter, key=key) as page:
        for typed in ("wrong", key):
            page.get_by_label("This studio needs its key").fill(typed)
            page.keyboard.press("Enter")
            expect(page.locator("#garment" if typed == key else "#unlock .bad")).to_be_visible()
        with page.expect_response("**/v1/photos") as upload:
            use_samples(page)
        kept = f"{page.url}v1/photos/{upload.value.json()['id']}"
        assert page.request.delete(kept, headers={"Authorization": f"Bearer {key}"}).status == 204
        page.context.set_offline(True)
        page.get_by_role("button", name="Crop").click()
        expect(page.get_by_role("alert")).to_contain_text("cannot reach")
        page.context.set_offline(False)
        page.get_by_role("button", name="Try again").click()
        settle(page)
        assert row(page, "Hem left")[1] == -0.42
