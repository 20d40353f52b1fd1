"""The manual's figures match the saved results, and its links and commands exist."""

import re
import shlex

import pytest

import generate_figures
import generate_leakage_tables as leakage_tables
from c_program import ROOT
from mqtesla import cli
from mqtesla.leakage import campaign_parts

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
CODE = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", generate_figures.PAGES, ids=lambda page: page.name)
def test_the_tables_are_those_of_the_saved_results(page):
    text = page.read_text()
    assert generate_figures.filled(text) == text
    start = generate_figures.TABLE.search(text).start()
    retyped = text[:start] + re.sub(r"\d\.\d", "9.99", text[start:], count=1)
    assert generate_figures.filled(retyped) == text != retyped


def test_the_plot_is_that_of_the_saved_results():
    assert generate_figures.PLOT.read_text().endswith(generate_figures.plot_stamp())


def test_the_leakage_tables_are_those_of_the_saved_campaign():
    text, parts = leakage_tables.PAGE.read_text(), leakage_tables.load()
    assert leakage_tables.filled(text, parts) == text
    parts[0].cases[0].verdict = "control failed"
    assert f"1 of {len(parts[0].cases)} fail" in leakage_tables.filled(text, parts)


def test_the_saved_campaign_is_whole_and_passed():
    saved = leakage_tables.load()
    assert [(part.name, part.order, part.scope) for part in saved] == [
        (leakage_tables.name_of(part), part.order, part.scope)
        for part in campaign_parts.chosen(None)
    ]
    for part in saved:
        build = [part.build[key] for key in ("portable", "masks", "float_abi")]
        assert build == [False, "chacha", "hard"]
        assert part.build["flags"] in ("-O2", "-O2 -DTRACE_LEAN")
        assert " 12.2.1 " in part.build["compiler"]  # as the page says
        must_leak = (part.scope, part.order) == ("bivariate", 1)
        assert {case.verdict for case in part.cases} == {"leak" if must_leak else "pass"}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", CODE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for target in re.findall(r"\]\(([^)\s]+)\)", CODE.sub("", page.read_text())):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def broken_links(page):
    return [
        f"{target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def test_every_link_leads_somewhere(tmp_path):
    assert {page.name: found for page in PAGES if (found := broken_links(page))} == {}
    planted = tmp_path / "page.md"
    planted.write_text("# A `title`\n[a](#a-title) [b](#other) [c](gone.md)")
    assert broken_links(planted) == ["page.md#other", "gone.md#"]


def test_the_contents_list_every_page():
    contents = ROOT / "docs/README.md"
    listed = {target for target, _ in links(contents)}
    assert [page.name for page in contents.parent.glob("*.md") if page not in listed] == [
        contents.name
    ]


def sample_lines(program):
    for page in PAGES:
        text = page.read_text().replace("\\\n", " ")
        blocks = re.findall(r"^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
        for line in [
            *"".join(blocks).splitlines(),
            *re.findall(r"^    (\S.*)", text, re.MULTILINE),
        ]:
            if line.startswith(f"{program} "):
                yield shlex.split(re.split(r" [&|>]", line)[0], comments=True)[1:]


def test_the_sample_commands_parse():
    samples = list(sample_lines("mqtesla"))
    assert len(samples) > 30
    for arguments in samples:
        cli.make_parser(arguments).parse_args(arguments)


def test_the_sample_goals_exist():
    rules = "".join(file.read_text() for file in [ROOT / "Makefile", *ROOT.glob("mk/*.mk")])
    goals = {
        word for words in sample_lines("make") for word in words if re.fullmatch(r"\w[\w-]*", word)
    }
    assert len(goals) > 5
    assert [goal for goal in goals if not re.search(rf"^{goal}:", rules, re.MULTILINE)] == []
