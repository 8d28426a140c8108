import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor import Build, Fit, SartorError, Size, read_chart
from sartor.sizes import Landing, SizeReport, Span, chosen_sizes, parse_chart


@pytest.fixture
def chart(tmp_path):
    def read(text, **options):
        (tmp_path / "chart.csv").write_text(text, "utf-8")
        return read_chart(tmp_path / "chart.csv", **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "size,length,chest\nM,69.85,101.6",
        "Our tee\nSize;Body length (cm);Half chest (cm);Price\nM;69,85;50,8;12",
        "Size,Length (in),Pit to pit (in),Length (cm)\nM,27 1/2,20,70",
        "SIZE,LENGTH,BUST,HIP\nM,27½\u2033,40in,-",
    ],
)
def test_a_chart_reads_the_same_however_it_is_written(chart, text):
    assert chart(text) == [Size("M", length=69.85, chest=101.6)]


def test_an_unclear_chart_is_asked_about(chart):
    with pytest.raises(SartorError, match="--chart-unit"):
        chart("size,length,chest\nM,28,42")
    with pytest.raises(SartorError, match="--chart-widths"):
        chart("size,length,waist\nM,100,70")
    assert chart("size,length,chest\nM,28,42", unit="in")[0].chest == 106.68
    assert chart("size,length,waist\nM,100,70", widths="flat")[0].waist == 140


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("size,chest\nM,96-101", "one length"),
        ("size,chest\nM,104\nm,110", "twice"),
        ("size,price\nM,12", "no measurements"),
        ("size,length,sleeve\nM,72,86", "sleeve of size M"),
        ("size,chest\n,104", "name"),
    ],
)
def test_a_bad_chart_is_refused(chart, text, told):
    with pytest.raises(SartorError, match=told):
        chart(text)


@given(st.text() | st.from_regex(r"M:(length|chest|hip)=[0-9 ./'in]{0,8}", fullmatch=True))
def test_any_line_is_a_size_or_refused(line):
    try:
        (size,) = parse_chart([line], "cm", "girth")
    except SartorError:
        return
    assert all(4 <= value <= 200 for value in size.cm.values())


def test_sizes_are_chosen_by_name():
    sizes = parse_chart(["S:length=66,chest=96", "XL:length=75,half-chest=60"])
    assert chosen_sizes(sizes, ["xl"]) == [Size("XL", length=75, chest=120)]
    with pytest.raises(SartorError, match="one of S, XL"):
        chosen_sizes(sizes, ["M"])


def test_a_build_takes_feet_and_inches_but_no_bare_inches():
    assert Build("5'8\"", "36in") == Build("5ft8", 91.44) == Build(172.72, "91,44 cm")
    with pytest.raises(SartorError, match="for inches"):
        Build(172, chest=36)


@pytest.mark.parametrize(
    ("ease", "waistband", "fits"),
    [((-6, -2), False, False), ((-2, 2), False, None), ((12, 15), False, True), ((12, 15), True, False)],
)
def test_the_verdict_follows_the_whole_range(ease, waistband, fits):
    assert SizeReport("M", None, None, {"waist": Span(*ease)}, (), waistband).fits is fits


def test_a_landing_reads_as_a_range():
    assert str(Landing("knee", Span(-7, -3))) == "3 to 7 cm above the knee"


@pytest.mark.parametrize(
    ("fit", "options", "told"),
    [
        (Fit(hem=0), {"size": Size("M", length=70), "build": Build(170)}, "hem is set by"),
        (Fit(), {"size": Size("M", length=70)}, "--height"),
        (Fit(), {"build": Build(170)}, "--chart"),
    ],
)
def test_a_size_needs_a_build_and_no_rival(tailor, fit, options, told):
    with pytest.raises(SartorError, match=told):
        tailor.try_on("unread.jpg", "unread.jpg", fit, **options)
