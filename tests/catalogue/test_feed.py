import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor import Fit, SartorError
from sartor.catalogue.columns import fit_of
from sartor.catalogue.feed import read_feed
from sartor.catalogue.store import HEADER, picture_id

SHOPIFY = """tee,Tee,S,TEE-S,back.jpg,2,,hip
Tee,,M,TEE-M,front.jpg,1,red.jpg,
tee,,,,detail.jpg,3,,
knit,Knit,S,,knit.jpg,1,,N/A
knit,,M,,,,,
"""
NAMESPACE = 'xmlns:g="http://base.google.com/ns/1.0"'
ITEM = "<g:id>A&amp;1</g:id><id>urn:x</id><g:image_link> a.jpg </g:image_link><hem>hip</hem>"


@pytest.fixture
def read(tmp_path):
    def read(text, name="feed.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return [(each.sku, each.fault or each.image, dict(each.cells)) for each in read_feed(tmp_path / name)]

    return read


@pytest.mark.parametrize(
    "header",
    [
        "Handle,Title,Option1 Value,Variant SKU,Image Src,Image Position,Variant Image,Hem",
        "URL handle,Title,Option1 value,SKU,Product image URL,Image position,Variant image URL,hem",
    ],
)
def test_shopify_gives_each_variant_its_own_image_or_the_products_first(read, header):
    assert read(f"{header}\n{SHOPIFY}") == [
        ("TEE-S", "front.jpg", {"hem": "hip"}),
        ("TEE-M", "red.jpg", {"hem": "hip"}),
        ("knit", "knit.jpg", {}),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("feed.tsv", "id\titem_group_id\timage_link\tadditional_image_link\them\nA&1\tA\ta.jpg\tb.jpg\thip"),
        ("feed.xml", f"<rss {NAMESPACE}><channel><title>Shop</title><item>{ITEM}</item></channel></rss>"),
        ("feed.xml", f'<feed xmlns="http://www.w3.org/2005/Atom" {NAMESPACE}><entry>{ITEM}</entry></feed>'),
    ],
)
def test_a_google_feed_is_text_rss_or_atom(read, name, text):
    assert read(text, name) == [("A&1", "a.jpg", {"hem": "hip"})]


def test_a_european_spreadsheet_gives_the_same_fit(read):
    [(sku, image, cells)] = read("\ufeffSpring;;\n\nSKU;Image;Neck Depth\n;;\n007;a.jpg;0,15\n")
    assert (sku, image, fit_of(cells, Fit())) == ("007", "a.jpg", Fit(neck_depth=0.15))


def test_one_typeset_minus_does_not_make_utf_8_read_as_windows_text(read):
    rows = read(
        f"Handle,Title,Option1 Value,SKU,Image Src,Image Position,Variant Image,hem\n{SHOPIFY}a,,,,b,,,\u22120.2"
    )
    assert fit_of(rows[-1][2], Fit()) == Fit(hem=-0.2)


def test_a_long_description_is_no_obstacle(read):
    assert read(f"sku,body,image\nA,{'x' * 200_000},a.jpg") == [("A", "a.jpg", {})]


def test_a_faulty_row_says_why(read):
    rows = read("sku,image,hem\nA,,\n,b.jpg,\nC,c.jpg,0,15\n")
    assert [row[1][:24] for row in rows] == ["Row 2 has no image.", "Row 3 has no SKU.", "Row 4 has more cells tha"]


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [("a.csv", "name,photo\nA,a.jpg", "sku and image"), ("a.csv", "sku,image", "no products"), ("a.xml", "<a", "XML")],
)
def test_what_is_no_feed_is_refused(read, name, text, told):
    with pytest.raises(SartorError, match=told):
        read(text, name)


def test_a_folder_leaves_out_the_people_hidden_files_and_earlier_results(tmp_path):
    for name in ("a.JPG", "tops/b.png", "me.jpg", "._a.JPG", "notes.txt", f"out/{HEADER}", "out/pictures/c.jpg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [each.sku for each in read_feed(tmp_path, [tmp_path / "me.jpg"])] == ["a", "tops/b"]


def test_a_cell_wins_over_the_default_on_both_sides():
    cells = {"hem": "Crop", "waist_mask": "No", "labels": "tuck = in; oversized=yes"}
    assert fit_of(cells, Fit(hem_left=0.3, sleeve=1)) == Fit(
        hem="crop", sleeve=1, waist_mask=False, labels={"tuck": "in", "oversized": "yes"}
    )


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1), st.sampled_from(",;\t"))
def test_any_sku_is_read_as_it_was_written(tmp_path_factory, sku, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([["sku", "image"], [sku, "a.jpg"]])
    (path := tmp_path_factory.mktemp("feed") / "feed.csv").write_text(text.getvalue(), "utf-8-sig")
    assert [each.sku for each in read_feed(path)] == [sku]


@given(st.text())
def test_any_sku_gives_a_plain_file_name_of_its_own(sku):
    name = picture_id(sku, "me", repeat=0)
    assert name.isascii() and name.replace("-", "").replace("_", "").isalnum() and name[0].isalnum()
    assert name.lower() != picture_id(sku + " ", "me", repeat=0).lower()


def test_a_stray_quote_swallows_no_row(read):
    text = 'id,title,image_link\n1,"Big tee,a.jpg\n2,Knit,b.jpg\n3,"Slim" tee,c.jpg\n'
    assert [each[:2] for each in read(text.replace(",", "\t"))] == [("1", "a.jpg"), ("2", "b.jpg"), ("3", "c.jpg")]
    with pytest.raises(SartorError, match=r"Row 2 .* quotation mark"):
        read(text)
    assert read('sku,image\n"1" , "a.jpg" ') == [("1", "a.jpg", {})]


def test_a_sku_loses_the_apostrophe_that_guards_its_zeros(read):
    assert [each[0] for each in read("sku,image\n'00123,a.jpg\n'Tis,b.jpg")] == ["00123", "'Tis"]
