import pytest

from sartor import SartorError
from sartor.dataset.layouts import find_pairs


def found(root, files, source=""):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return [
        (*(path.relative_to(root).as_posix() for path in (pair.person, pair.garment)), pair.split or pair.fault)
        for pair in find_pairs(root / source)
    ]


def test_viton_hd_pairs_a_person_with_the_garment_they_wear(tmp_path):
    files = {
        "train/image/a.jpg": "",
        "train_pairs.txt": "a.jpg b.jpg\r\n\r\n",
        "test/image/c.jpg": "",
        "test_pairs.txt": "c.jpg a.jpg",
    }
    assert found(tmp_path, files) == [
        ("train/image/a.jpg", "train/cloth/a.jpg", "train"),
        ("test/image/c.jpg", "test/cloth/c.jpg", "test"),
    ]


def test_dress_code_gives_its_paired_lists_and_categories(tmp_path):
    files = {
        "upper_body/images/1_0.jpg": "",
        "upper_body/train_pairs.txt": "1_0.jpg\t1_1.jpg",
        "upper_body/test_pairs_unpaired.txt": "1_0.jpg 9_1.jpg",
        "dresses/images/2_0.jpg": "",
        "dresses/test_pairs_paired.txt": "2_0.jpg 2_1.jpg",
    }
    assert found(tmp_path, files) == [
        ("upper_body/images/1_0.jpg", "upper_body/images/1_1.jpg", "train"),
        ("dresses/images/2_0.jpg", "dresses/images/2_1.jpg", "test"),
    ]
    assert [pair.category for pair in find_pairs(tmp_path)] == ["top", "dress"]


def test_a_plain_folder_pairs_by_name(tmp_path):
    names = [
        "People/A.JPG",
        "People/._A.JPG",
        "People/b.png",
        "garments/a.webp",
        "val/7_person.jpg",
        "val/7_garment.jpg",
    ]
    assert found(tmp_path, dict.fromkeys(names, "")) == [
        ("People/A.JPG", "garments/a.webp", None),
        ("People/b.png", "People/b.png", "No garment photos are named b."),
        ("val/7_person.jpg", "val/7_garment.jpg", "test"),
    ]


def test_a_csv_names_paths_from_its_own_folder(tmp_path):
    text = "Person;Garment;Split\nx\\a.jpg;a.jpg;Train\nb.jpg;;\n"
    assert found(tmp_path, {"in/pairs.csv": text}, "in/pairs.csv") == [
        ("in/x/a.jpg", "in/a.jpg", "train"),
        ("in/b.jpg", "in", f"Row 3 of {tmp_path / 'in/pairs.csv'} names no garment photo."),
    ]


def test_an_id_is_a_safe_file_name_whatever_the_photos_are_called(tmp_path):
    (tmp_path / "pairs.csv").write_text("person,garment\n../../<b>.jpg,a.jpg\n../<b>.jpg,a.jpg\n")
    first, second = (pair.id for pair in find_pairs(tmp_path / "pairs.csv"))
    assert first != second
    assert first.replace("-", "").isalnum()


def test_a_folder_without_pairs_names_the_layouts(tmp_path):
    with pytest.raises(SartorError, match="people/ and garments/"):
        find_pairs(tmp_path)
