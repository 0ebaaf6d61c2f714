import zipfile

import openpyxl
import pytest

from kirkman import InputError
from kirkman.tournaments import Roster, read_roster

PLAYERS = ("Zoë", "Li Wei", "O'Hara", "Юля")
MARKED = Roster(PLAYERS, ("Zoë", "Юля"))
SHEET = "name,premium,seen\nZoë,yes,May\nLi Wei,no,\nO'Hara,,June\nЮля,yes,May\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="roster.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roster(path)

    return read


def workbook(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("name", ["roster.csv", "roster.txt"])
@pytest.mark.parametrize(
    "text",
    [
        SHEET,
        "\ufeff" + SHEET.replace("\n", "\r\n"),
        SHEET.replace(",", ";"),
        SHEET.replace(",", "\t"),
        SHEET.replace(",", " , "),
        SHEET.replace("name,premium", "Player Name,PREMIUM?"),
        SHEET.replace("premium", "BGA Premium (y/n)"),
        SHEET.replace("name,premium", "What's your name?,Can you host?"),
        *(SHEET.replace("yes", mark) for mark in ("x", "1", "TRUE", "Y", "✓")),
        *(SHEET.replace("no", mark) for mark in ("0", "FALSE", "-")),
        SHEET.replace("\n", "\n,,\n\n"),
        "Players\nSpring cup, 2026\n\n" + SHEET,
        SHEET + "Total,2\n",
        f"```\n{SHEET}```",
        "#,Host,First name,Surname\n1,x,Zoë,\n2,,Li,Wei\n3,,,O'Hara\n4,x,Юля,\n5,,,\n",
        "Zoë,yes\nLi Wei,no\nO'Hara\nЮля,x\n",
    ],
)
def test_sheets_as_people_save_them(read, text, name):
    assert read(text, name) == MARKED


@pytest.mark.parametrize("name", ["roster.csv", "roster.txt"])
@pytest.mark.parametrize(
    "text",
    [
        "Zoë\nLi Wei\nO'Hara\nЮля",
        "  Zoe\u0308 \n\nLi\xa0 Wei\n# late\nO'Hara\nЮля\n\n",
        "Spring cup\nName\nZoë\nLi Wei\nO'Hara\nЮля",
        "Spring cup\n\nZoë\nLi Wei\nO'Hara\nЮля",
        "Coming on Friday:\n1. Zoë\n2. Li Wei\n3. O'Hara\n4. Юля",
    ],
)
def test_one_name_a_line(read, text, name):
    assert read(text, name) == Roster(PLAYERS)


def test_names_stay_as_typed(read):
    names = ("Wei, Li", "=1+1", "<b>", "[red]", "007", 7)
    assert read("\n".join(map(str, names)), "roster.txt").players == names


def test_several_names_on_a_line_are_not_taken_for_one(read):
    with pytest.raises(InputError, match="line 2: 'b, c, d' may be several names"):
        read("a\nb, c, d", "roster.txt")
    assert read('a\n"b, c, d"', "roster.txt").players == ("a", "b, c, d")


def test_a_premium_column_without_marks_is_not_the_same_as_none(read):
    assert read("name,premium\na,no\nb,").premium == ()
    assert read("name,seen\na,no\nb,").premium is None


def test_workbook(tmp_path):
    rows = [["Spring cup"], [], [None, "NAME", "Premium"], [None, "Zoë", True], [None, "=1+1", 0]]
    path = workbook(tmp_path / "roster.xlsx", [*rows, [], [None, 7.0, 1]])
    assert read_roster(path) == Roster(("Zoë", "=1+1", 7), ("Zoë", 7))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SHEET + "\nZOË,no\n", "line 7: 'ZOË' is on line 2 too; remove one"),
        (SHEET + "O’Hara\n", "line 6: .* is on line 4 too"),
        (SHEET.replace("no", "maybe"), "line 3: 'maybe' in the premium column .* yes or no"),
        (SHEET.replace("Zoë", ""), "line 2: the name is missing"),
        (SHEET.replace("seen", "Name"), "line 1: 'name' and 'Name' could both be the name column"),
        (SHEET.replace("name", "who"), "line 1 has several columns, and none is headed 'name'"),
        ("premium,name\nyes,Wei, Li", "line 2: 'Li' is under no heading"),
        ("Spring cup\na\nb", "line 1: 'Spring cup' may be a title or a player"),
        ("Spring cup\na", "line 1: 'Spring cup' may be a title or a player"),
        ("a\nb\nc\nd\nPlayer\ne", "line 5: 'Player' may be a header or a player"),
        ("name,premium\n", "the roster names no players"),
        (b"name\nAl\nZo\xeb\n", "line 3 is not UTF-8 text; save the file as UTF-8"),
        ("", "the file is empty"),
        pytest.param("a\n" * 100_001, "the roster is past the limit of 100,000 rows", id="rows"),
        pytest.param("a" * 10_000_001, "the file is past the limit of 10 MB", id="bytes"),
    ],
)
def test_refusals_name_the_file_the_line_and_the_cause(read, content, message):
    with pytest.raises(InputError, match=f"roster.csv: {message}"):
        read(content)


@pytest.mark.parametrize(
    ("part", "message"),
    [(b" " * 11_000_000, "unpacked, .* limit of 10 MB"), (b'<!ENTITY a "b">', "XML entities")],
    ids=["size", "entities"],
)
def test_a_small_workbook_may_not_unpack_to_a_large_one(tmp_path, part, message):
    path = workbook(tmp_path / "roster.xlsx", [["name"], ["a"]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/extra.xml", part)
    with pytest.raises(InputError, match=message):
        read_roster(path)


def test_a_sparse_workbook_counts_its_empty_cells(tmp_path, monkeypatch):
    monkeypatch.setattr("kirkman.designs._formats.sheets.rows.MAX_WORKBOOK_CELLS", 1_000)
    with pytest.raises(InputError, match="limit of 1,000 cells"):
        read_roster(workbook(tmp_path / "roster.xlsx", [{"ZZ": "a"}, {"ZZ": "b"}]))
