import csv
import json
import os
import sys
from collections import Counter
from pathlib import Path

import pytest
from PIL import Image
from stand_ins import BLACK, Painter, colours, swatch

import sartor
from sartor import Build, Fit, SartorError, Size
from sartor.catalogue.dresser import Settings
from sartor.catalogue.run import batch
from sartor.catalogue.sizing import Sizing
from sartor.cli import main
from sartor.sample import FOLDER, PERSON

COLOURS = {"ann": (9, 9, 9), "bo": (99, 99, 99), "red": (255, 0, 0), "blue": (0, 0, 255), "nobody": BLACK}
FEED = "sku,image,hem\nR,red.png,\nB,blue.png,0.2\n"
OUT = Path("out")


@pytest.fixture
def painter(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name, colour in COLOURS.items():
        Path(f"{name}.png").write_bytes(swatch(colour))
    painter = Painter()
    monkeypatch.setattr(sartor, "Tailor", lambda **options: painter, raising=False)
    return painter


def run(feed=FEED, people=("ann.png", "bo.png"), fit=None, sizing=None):
    Path("feed.csv").write_text(feed, "utf-8")
    return batch(Path("feed.csv"), list(map(Path, people)), OUT, fit, Settings(".png"), sizing)


def results():
    with (OUT / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_row_names_its_own_picture_and_fit(painter):
    assert run().pictures == 4
    assert [(row["sku"], row["hem_left_asked"], *colours(OUT / row["output"])) for row in results()] == [
        (sku, hem, COLOURS[person], COLOURS[garment])
        for sku, hem, garment in (("R", "", "red"), ("B", "0.2", "blue"))
        for person in ("ann", "bo")
    ]


def test_bad_rows_do_not_stop_the_command_but_set_its_status(painter, monkeypatch, capsys):
    Path("feed.csv").write_text("sku,image,hem\nA,gone.png,\nB,feed.csv,\nC,red.png,-3\nD,,\nE,red.png,\n")
    command = "sartor batch feed.csv --person ann.png -o out --sleeve 0.5 --json"
    monkeypatch.setattr(sys, "argv", command.split())
    with pytest.raises(SystemExit, match="1"):
        main()
    assert json.loads(capsys.readouterr().out)["failed"] == 4
    *bad, good = results()
    for row, told in zip(bad, ("no file gone.png", "not a picture", "from -0.5", "no image"), strict=True):
        assert (row["status"], row["output"]) == ("error", "") and told in row["error"]
    assert (good["status"], good["sleeve_asked"]) == ("ok", "0.5")


def test_a_stopped_run_says_what_is_left_and_does_only_that(painter, monkeypatch):
    def stopping(*arguments, **options):
        if len(painter.calls) == 3:
            raise KeyboardInterrupt
        return Painter.try_on(painter, *arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(painter, "try_on", stopping)
        run()
    assert [row["status"] for row in results()] == ["ok", "ok", "ok", "pending"]
    with (OUT / "done.jsonl").open("a") as journal:
        journal.write('{"id": "cut short by a ki')
    assert (run().new, len(painter.calls)) == (1, 4)


def test_only_what_changed_is_redone(painter):
    run()
    assert run("sku,image,hem\nB,blue.png,0.20\nR,red.png,\n", ("bo.png", "ann.png")).new == 0
    assert run(FEED.replace("0.2", "0.3")).new == 2
    assert run(FEED.replace("0.2", "0.3"), fit=Fit(hem=0)).new == 2
    run()
    Path("red.png").write_bytes(swatch((200, 0, 0)))
    Path("bo.png").write_bytes(swatch((50, 50, 50)))
    assert run().new == 3
    (OUT / results()[1]["output"]).unlink()
    assert run().new == 1
    assert colours(OUT / results()[1]["output"]) == ((50, 50, 50), (200, 0, 0))


def test_a_picture_outlives_a_run_in_which_its_photo_is_missing(painter):
    run()
    Path("red.png").rename("away.png")
    assert run().failed == 2
    Path("away.png").rename("red.png")
    assert run().new == 0


def test_variants_with_the_same_inputs_are_drawn_once_and_a_repeated_sku_is_kept_apart(painter):
    run("sku,image\nS,red.png\nX,blue.png\nM,red.png\nX,red.png\n", ["ann.png"])
    assert len(painter.calls) == 2
    worn = [colours(OUT / row["output"])[1] for row in results()]
    assert worn == [COLOURS[name] for name in ("red", "blue", "red", "red")]


def test_a_row_with_size_columns_is_that_size_on_each_persons_own_height(painter):
    feed = 'sku,image,Size,Length (cm),Half chest,Sleeve\nR,red.png,M,"69,5",52,21\nB,blue.png,M,,,elbow\n'
    assert run(feed).errors == {"Size M needs the person's height; pass --height.": 2}
    painter.calls.clear()
    assert run(feed, sizing=Sizing([Build(160), Build(180)])).new == 2
    size = Size("M", length=69.5, chest=104, sleeve=21)
    assert [(fit, more["size"], more["build"].height) for _, fit, more in painter.calls] == [
        (Fit(), size, 160),
        (Fit(), size, 180),
    ]
    assert run(feed, sizing=Sizing([Build(160), Build(185)])).new == 1
    with pytest.raises(SartorError, match="once for each"):
        run(feed, sizing=Sizing([Build(160)]))


def test_feed_text_stays_text(painter):
    skus = ["=1+1", "../../up", "<script>x</script>", "@me", "ab", "AB", "日本", "x" * 300]
    run("sku,image\n" + "".join(f"{sku},red.png\n" for sku in skus) + "bad,<i>.png", ["ann.png"])
    assert [row["sku"] for row in results()[:-1]] == ["'=1+1", *skus[1:3], "'@me", *skus[4:]]
    assert len({path.name.lower() for path in (OUT / "pictures").iterdir()}) == len(skus)
    page = (OUT / "index.html").read_text("utf-8")
    assert "&lt;script&gt;" in page and "<script" not in page and "<i>" not in page


def test_the_gallery_puts_the_most_doubtful_first(painter):
    assert run("sku,image,hem\nFINE,red.png,0.3\nOFF,red.png,0.8\nWORST,red.png,1.5\n", ["ann.png"]).doubtful == 2
    page = (OUT / "index.html").read_text("utf-8")
    assert page.index("WORST") < page.index("OFF") < page.index("FINE")
    assert results()[1]["doubt"].endswith("measures 0.50; asked 0.80")


@pytest.mark.parametrize(("person", "told"), [("gone.png", "no file"), ("nobody.png", "no person")])
def test_an_unusable_person_ends_the_run_at_once_and_leaves_the_last_results(painter, person, told):
    run()
    with pytest.raises(SartorError, match=told):
        run(people=[person, "ann.png"])
    assert (len(painter.calls), [row["status"] for row in results()]) == (4, ["ok"] * 4)


@pytest.mark.parametrize(("name", "told"), [("mine.txt", "other files"), ("sartor-batch.json", "newer")])
def test_a_folder_that_is_not_this_releases_is_left_alone(painter, name, told):
    OUT.mkdir()
    (OUT / name).write_text('{"format": 2}')
    with pytest.raises(SartorError, match=told):
        run()


def test_each_of_many_people_and_each_garment_is_perceived_once(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    seen, found = Counter(), {}

    def counted(see):
        """Every photo gets the first one's reading, as only the count matters."""

        def once(network, photo, *more):
            seen[photo.name] += 1
            return found.get(see) or found.setdefault(see, see(network, photo, *more))

        return once

    for name in ("see_person", "see_garment"):
        monkeypatch.setattr(sartor.tailor, name, counted(getattr(sartor.tailor, name)))
    people, small = [tmp_path / f"{number}.png" for number in range(5)], Image.open(PERSON).resize((192, 256))
    for number, person in enumerate(people):
        small.putpixel((0, 0), (number, 0, 0))
        small.save(person)
    for name in ("tee.jpg", "knit.jpg"):
        Image.open(FOLDER / name).reduce(4).save(name)
    outcome = run(
        "sku,image,size,chest\nA,tee.jpg,XS,66cm\nB,knit.jpg,,", people, sizing=Sizing([Build(190)] * 5, widths="girth")
    )
    del seen["the result"]
    assert (outcome.pictures, list(seen.values())) == (10, [1] * 7)
    assert (results()[0]["size"], results()[0]["size_verdict"]) == ("XS", "too small at the chest")
    assert results()[0]["doubt"] and "too small at the chest" in (OUT / "index.html").read_text("utf-8")


@pytest.mark.parametrize("named", ["run", "run/checkpoint.safetensors"])
def test_retrained_adapters_are_drawn_again(painter, named):
    Path("run").mkdir()
    Path("feed.csv").write_text(FEED)
    new = []
    for trained_at in (1000, 1000, 2000):
        Path("run/checkpoint.safetensors").touch()
        os.utime("run/checkpoint.safetensors", (trained_at, trained_at))
        new.append(batch(Path("feed.csv"), [Path("ann.png")], OUT, None, Settings(adapters=Path(named))).new)
    assert new == [2, 0, 2]
