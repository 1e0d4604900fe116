"""From exercise sheet to marked class."""

import csv
import datetime
import random
import shutil
import tomllib

import openpyxl
import pytest
from evaluation import World, equations
from problems import EXAMPLES, ROOT, bordered, refusal
from sympy import Matrix
from wrong_methods import wrong_estimates

import exactproj
from exactproj.classroom import sheets

PROBLEM = ROOT / "worked_examples" / "correlated.toml"
KINDS = [(p, r) for p in range(2, 6) for r in range(1, min(p, 3) + 1)]


def matrices(path):
    fields = tomllib.loads(path.read_text())
    return {name: Matrix(fields[name]) for name in ("sigma", "A", "b", "xbar")}, fields["n"]


def typed(matrix):
    return "; ".join(" ".join(map(str, row)) for row in matrix.tolist())


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("p", "r"), KINDS)
@pytest.mark.parametrize(("diagonal", "integers"), [(False, False), (True, True)])
def test_exercises_suit_pencil_and_paper_and_expose_mistakes(tmp_path, p, r, diagonal, integers):
    paths = exactproj.worksheet(tmp_path, 4, p, r, seed=p, diagonal=diagonal, integers=integers, format="text")
    harmless = {"diagonal-sigma", "gram-diagonal-sigma", "gram-covariance-once"} if diagonal else set()
    harmless |= {"euclidean", "inverse-sigma", "diagonal-sigma", "sd-for-variance"} if r == p else set()
    answers = set()
    for path in paths:
        problem, n = matrices(path)
        mu, lam = bordered(**problem)
        answers.add(tuple(mu))
        assert problem["A"].shape == (r, p)
        assert problem["sigma"].is_diagonal() == diagonal
        assert max(abs(entry) for matrix in problem.values() for entry in matrix) <= 20
        assert max(entry.q for entry in (*mu, *lam)) <= (1 if integers else 12)
        assert {name for name, wrong in wrong_estimates(**problem, n=n).items() if wrong == mu} <= harmless
    assert len(answers) == 4


@pytest.mark.parametrize(("p", "r"), [(2, 1), (4, 3)])
def test_every_printed_key_earns_full_marks(tmp_path, monkeypatch, p, r):
    written = []
    monkeypatch.setattr(sheets, "Document", lambda content: written.append(content) or exactproj.Document(content))
    paths = exactproj.worksheet(tmp_path, 30, p, r)
    keys = list(equations(written[1]))
    for k, path in enumerate(paths):
        s = exactproj.load(path)
        values = [World(s).value(key.links[0][1], {}) for key in keys[5 * k : 5 * k + 5]]
        assert (
            s.check(**dict(zip(("discrepancy", "direction", "gram", "lam", "mu"), values, strict=True))).verdict
            == "correct"
        )


def test_the_same_seed_gives_the_same_sheet(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        exactproj.worksheet(tmp_path / name, 3, seed=seed)
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")
    names = {
        "sheet.tex",
        "key.tex",
        "solutions.tex",
        "answers.csv",
        "problems/01.toml",
        "problems/02.toml",
        "problems/03.toml",
    }
    assert {path.as_posix() for path in contents(tmp_path / "a")} == names


def test_nothing_is_overwritten_without_being_asked(tmp_path):
    exactproj.worksheet(tmp_path, 3)
    (tmp_path / "answers.csv").write_text("student,variant,mu\nAnn,1,1 2\n")
    before = contents(tmp_path)
    assert "--force" in str(refusal(exactproj.worksheet, tmp_path, 2))
    assert contents(tmp_path) == before
    exactproj.worksheet(tmp_path, 2, force=True, format="html")
    assert "Ann" in (tmp_path / "answers-old-1.csv").read_text()
    assert not (tmp_path / "problems" / "03.toml").exists()
    assert not (tmp_path / "key.tex").exists()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"restrictions": 3}, "raise the dimension"),
        ({"dimension": 9}, "2 to 5"),
        ({"count": 10**6}, "1 to 1,000"),
        ({"count": 0}, "1 to"),
    ],
)
def test_requests_that_cannot_be_met(tmp_path, settings, words):
    assert words in str(refusal(exactproj.worksheet, tmp_path / "new", **settings))
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(("p", "r"), [(2, 1), (3, 2)])
def test_a_class_of_120_with_planted_slips(tmp_path, p, r):
    paths, draw = exactproj.worksheet(tmp_path, 10, p, r), random.Random(0)
    slips = {
        "": None,
        "b-sign": "discrepancy",
        "euclidean": "direction",
        "gram-without-sigma": "gram",
        "gram-omitted": "lambda",
        "correction-added": "mu",
    }
    planted, rows = [draw.choice(list(slips)) for _ in range(120)], []
    for k, slip in enumerate(planted):
        sigma, A, b, xbar = matrices(paths[k % 10])[0].values()
        d = A * xbar + (b if slip == "b-sign" else -b)
        K = A.T if slip == "euclidean" else sigma * A.T
        G = A * A.T if slip == "gram-without-sigma" else A * K
        lam = d if slip == "gram-omitted" else G.inv() * d
        mu = xbar + (K if slip == "correction-added" else -K) * lam
        rows.append([f"Learner {k}", k % 10 + 1, *map(typed, (d, K, G, lam, mu))])
    with (tmp_path / "answers.csv").open("a", newline="") as stream:
        csv.writer(stream).writerows(rows)
    summary = exactproj.mark(tmp_path, tmp_path / "answers.csv", tmp_path / "marks.csv", feedback=tmp_path / "feedback")
    marks = list(csv.DictReader((tmp_path / "marks.csv").read_text().splitlines()))
    assert [(m["mark"], m["out_of"], m["first_error"]) for m in marks] == [
        ("4" if s else "5", "5", slips[s] or "") for s in planted
    ]
    assert all(slip in row["mistakes"].split() for slip, row in zip(planted, marks) if slip)
    assert f"{planted.count('euclidean')} × euclidean" in summary.text()
    assert len(list((tmp_path / "feedback").glob("*.html"))) == 120


def mark(tmp_path, text, source=PROBLEM, **settings):
    (tmp_path / "answers.csv").write_text(text)
    return exactproj.mark(source, tmp_path / "answers.csv", tmp_path / "marks.csv", **settings).rows


@pytest.mark.parametrize(
    "text",
    [
        'student,gram,lambda,mu\nAnn,8,1/4,"7/4, 1/4"\nBo,6,1/3,\n',
        "student,G,λ,μ\nAnn,8,1/4,7/4 1/4\nBo,6,1/3,-\n",
        "Quiz 1\n\n Student ;Gram;λ;MU;Email\nAnn;8;0,25;1,75 0,25;a@b\n;;;;\nBo;6;1/3;;\n",
        'mu\tName\tlambda\tgram\n"7/4\n1/4"\tAnn\t\'1/4\t=8\n\tBo\t1/3\t6\n',
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    assert [(row.student, row.mark, row.first_error) for row in mark(tmp_path, text)] == [
        ("Ann", 3, None),
        ("Bo", 1, "gram"),
    ]


def test_weights_and_blanks(tmp_path):
    rows = mark(tmp_path, "student,gram,mu\nAnn,6,4/3 0\nBo,,\n", weights={"mu": "2.5"})
    assert [(row.mark, row.out_of, row.note) for row in rows] == [(2.5, 3.5, ""), (0, 3.5, "blank: gram, mu")]
    assert "Ann,,2.5,3.5,gram," in (tmp_path / "marks.csv").read_text()


@pytest.mark.parametrize(
    ("row", "note"),
    [
        *(
            (f"Bo,1,{cell},", "looks like a date")
            for cell in ("04-Jul", "Jan-04", "2027-07-04", "1/4/2027", "04.01.27", "46207")
        ),
        ("Bo,1,no idea,", "not a name"),
        ("Bo,1,1/0,", "divides by zero"),
        ("Bo,1,9^9^9,", "exponents"),
        ("Bo,1,1,1 2 3", "needs 2 entries"),
        ("Bo,1,1,1,2", "more cells"),
        ('Bo,1,"1/4,1 2', "not expected"),
        ("Bo,7,1,1 2", "unknown variant 7"),
        ("Bo,,1,1 2", "no variant"),
        (",1,1,1 2", "no student"),
    ],
)
def test_a_bad_row_is_flagged_and_the_batch_goes_on(tmp_path, row, note):
    (tmp_path / "problems").mkdir()
    for name in ("01", "02"):
        shutil.copy(PROBLEM, tmp_path / "problems" / f"{name}.toml")
    rows = mark(tmp_path, f'student,variant,lambda,mu\nAnn,01,1/4,7/4 1/4\n{row}\nCy,2.0,1/4,"7/4, 1/4"\n', tmp_path)
    assert [row.mark for row in rows] == [2, None, 2]
    assert note in rows[1].note


def test_a_convention_that_nothing_confirms_is_noted(tmp_path):
    rows = mark(tmp_path, "student,lambda,mu\nAnn,-1/2,7/4 1/4\nBo,-1/2,\n")
    assert ["convention" in row.note for row in rows] == [False, True]


def test_repeated_learners(tmp_path):
    rows = mark(tmp_path, "student,variant,gram\nAnn,1,8\nBo,1,0\n ann ,2,6\nCy,1,8\n")
    assert [row.mark for row in rows] == [None, 0, None, 1]
    assert "rows 2 and 4" in rows[0].note
    several_each = mark(tmp_path, "student,variant,gram\nAnn,1,8\nAnn,2,8\nBo,1,8\nBo,2,8\nBo,02,6\n")
    assert [row.mark for row in several_each] == [1, 1, 1, None, None]


def test_spreadsheet_cells(tmp_path):
    book = openpyxl.Workbook()
    for row in (["student", "gram", "lambda"], ["Ann", 8, 0.25], ["Bo", 8, datetime.date(2027, 1, 4)], [17, 6, 1 / 3]):
        book.active.append(row)
    book.save(tmp_path / "answers.xlsx")
    rows = exactproj.mark(PROBLEM, tmp_path / "answers.xlsx").rows
    assert [(row.student, row.mark) for row in rows] == [("Ann", 2), ("Bo", None), ("17", 1)]


def test_names_stay_text(tmp_path):
    names = ["=SUM(A1)", "+1", "@x", "../../evil", "/etc/passwd", "evil", "CON", "<script>x</script>", "Zoë"]
    mark(tmp_path, "student,gram\n" + "".join(f"{name},8\n" for name in names), feedback=tmp_path / "out")
    written = [row[0] for row in csv.reader((tmp_path / "marks.csv").read_text().splitlines())][1:]
    assert written == ["'" + name for name in names[:3]] + names[3:]
    files = {path.stem: path.read_text() for path in tmp_path.rglob("*.html") if path.parent.name == "out"}
    assert files.keys() == {"SUM_A1", "1", "x", "evil", "etc_passwd", "evil-2", "CON_", "script_x_script", "Zoë"}
    assert "<script>" not in files["script_x_script"]


@pytest.mark.parametrize(
    ("text", "settings", "words"),
    [
        ("who,mu\nAnn,1 2\n", {}, "column named student"),
        ("student,lamda\nAnn,1\n", {}, "Did you mean lambda?"),
        ("student,mu,MU\n", {}, "2 columns are named mu"),
        ("student,email\n", {}, "no column is a step"),
        ("student,mu\n", {"weights": {"gram": 2}}, "not among the step columns"),
        ("student,mu\n", {"weights": {"mu": -1}}, "at least 0"),
    ],
)
def test_bad_tables(tmp_path, text, settings, words):
    assert words in str(refusal(mark, tmp_path, text, **settings))
    assert not (tmp_path / "marks.csv").exists()


def test_marks_never_replace_the_answers(tmp_path):
    (tmp_path / "answers.csv").write_text("student,gram\nAnn,8\n")
    assert "one of the inputs" in str(
        refusal(exactproj.mark, EXAMPLES[0], tmp_path / "answers.csv", tmp_path / "answers.csv")
    )
    assert (tmp_path / "answers.csv").read_text() == "student,gram\nAnn,8\n"


def test_a_folder_saved_in_format_1_still_marks():
    folder = ROOT / "tests" / "format-1"
    assert [(row.variant, row.mark) for row in exactproj.mark(folder, folder / "answers.csv").rows] == [
        ("01", 5),
        ("02", 4),
    ]
    s = exactproj.load(folder / "every-field.toml")
    assert (s.names, s.n, list(map(str, s.mu))) == (["a", "b"], 2, ["5*c/8 + 1/2", "3*c/8 - 1/2"])
