"""`questions`: reading Markdown, and the filters."""

from textwrap import dedent

import pytest

from evaluator.datasets.questions.filters import DuplicateIndex, find_passage, stands_alone, supports
from evaluator.datasets.questions.sections import MAX_SECTION_CHARS, read_sections, split_at_headings

RETURNS = "You can return a kettle within 30 days of delivery. Teapots are not refundable."


def read(text):
    return [(part.headings, *part.blocks) for part in split_at_headings(dedent(text))]


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        ("See [the *form*](https://a.test/f 'title') or [this][r].\n\n[r]: /r", "See the form or this."),
        ("[![badge](b.svg)](https://a.test) Go <https://a.test> on ![a cat](c.png)", "Go on"),
        ("Write to <help@a.test>.", "Write to help@a.test."),
        ("---\ntitle: Hidden\n---\nShown", "Shown"),
        ("---\n---\nShown", "Shown"),
        ("+++\n# note\ntitle = 'Hidden'\n+++\nShown", "Shown"),
        ("---\n\nBetween two rules\n\n---\n", "Between two rules"),
        ("<script>a()</script>\n\n<!-- note -->\n\n<div class='x'>Tea &amp; cups</div>", "Tea & cups"),
        ("Press <kbd>On</kbd><video src='v'>Old browser</video>.", "Press On."),
        ("Use `<b>` and `a  {#b}`", "Use <b> and a {#b}"),
        (
            "Run npm install <package> now, or <object> later.",
            "Run npm install <package> now, or <object> later.",
        ),
        ("```html\n# no heading\n  <b>[a](b)</b>\n```", "```\n# no heading\n  <b>[a](b)</b>\n```"),
        ("| Plan | Price |\n| --- | --- |\n| [Pro](p) | `5` |", "Plan | Price\nPro | 5"),
        ("<table><tr><th>Plan<th>Price<tr><td>Pro<td>5</table>", "Plan | Price\nPro | 5"),
        ("<table>\n<tr>\n<td>Pro</td>\n<td>5</td>\n</tr>\n</table>", "Pro | 5"),
        ("import Tabs from '@theme/Tabs';\n\n:::tip\nBoil\nit.\n:::", "Boil it."),
        ("3. Rinse", "3. Rinse"),
    ],
)
def test_only_what_a_reader_sees_is_kept(markdown, words):
    assert read(markdown) == [((), words)]


def test_headings_and_faq_entries_open_sections():
    assert read("""
        Shop
        ====
        ## Returns {#returns}
        ### Empty
        ## FAQ
        **Is it free?**
        Yes.

        Q: Can I pay cash?
        A: No.
        Q: Can I pay later?
        A: Within a week.

        <details><summary>Do you ship?</summary>

        To Norway.

        </details>

        Still unsure?
        ## Hours {#hours}
        9 to 5
    """) == [
        (("Shop", "FAQ", "Is it free?"), "Yes."),
        (("Shop", "FAQ", "Can I pay cash?"), "No."),
        (("Shop", "FAQ", "Can I pay later?"), "Within a week."),
        (("Shop", "FAQ", "Do you ship?"), "To Norway.", "Still unsure?"),
        (("Shop", "Hours"), "9 to 5"),
    ]


@pytest.mark.parametrize("joint", ["\n\n", ". ", " ", ""])
def test_a_long_section_is_cut_and_loses_nothing(project, joint):
    text = joint.join(f"word{number}" for number in range(2000))
    sections = read_sections(project.write("a.md", f"# Long\n{text}"), "utf-8", roles=False)
    assert max(len(section.text) for section in sections) <= MAX_SECTION_CHARS
    assert "".join("".join(section.text for section in sections).split()) == "".join(text.split())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_gives_the_same_sections(project, encoding):
    text = "---\na: 1\n---\n# Café\nA cup costs €3\nat the counter.\n"
    expected = read_sections(project.write("a.md", text), "utf-8", roles=False)
    saved = project.write("a.md", text.replace("\n", "\r\n").replace("# ", "#\xa0").encode(encoding))
    assert read_sections(saved, "cp1252", roles=False) == expected


@pytest.mark.parametrize(
    ("quotation", "passage"),
    [
        ("**Within 30 days**", "You can return a kettle within 30 days of delivery."),
        ("You can return a kettle within 14 days of delivery", RETURNS.split(" Tea")[0]),
        ("of delivery. Teapots are", RETURNS),
        ("Kettles have a warranty of 30 days.", ""),
        ("", ""),
    ],
)
def test_the_passage_is_the_docs_own_sentences(quotation, passage):
    assert find_passage(quotation, f"Hello. {RETURNS}\nGoodbye.") == passage


@pytest.mark.parametrize("sequel", ["1. Fill it.\n\n2. Boil it.", "```\nfill\n\nboil\n```", "a | b\n1 | 2"])
def test_a_passage_takes_in_what_its_colon_announces(sequel):
    assert find_passage("To descale", f"To descale:\n\n{sequel}\n\nGoodbye.") == f"To descale:\n\n{sequel}"


@pytest.mark.parametrize(
    ("question", "reference", "supported"),
    [
        ("How long do I have?", "30 days", True),
        ("How long do I have?", "Kettles can be returned within thirty days.", True),
        ("How long do I have?", "You can return a kettle within 14 days of delivery.", False),
        ("How long do I have?", "30 weeks", False),
        ("How do I return a kettle?", "You can return a kettle at any post office.", False),
        ("How do I return a kettle?", "How do I return a kettle?", False),
        ("How do I return a kettle?", "", False),
        ("Can I return a kettle?", "You can return a kettle.", True),
        ("Can I return a kettle?", "Yes.", True),
        ("Can I return a kettle?", "No.", False),
        ("Are teapots refundable?", "No.", True),
        ("Are teapots refundable?", "No, teapots are not refundable.", True),
        ("Are teapots refundable?", "Teapots are not refundable.", True),
        ("Are teapots refundable?", "Yes, teapots are refundable.", False),
    ],
)
def test_a_reference_needs_the_passages_support(question, reference, supported):
    assert supports(RETURNS, question, reference) == supported


def test_the_filters_read_a_script_without_spaces():
    passage = find_passage("水壶可以在三十天内退货", "欢迎。水壶可以在三十天内退货。运费很低。")
    assert passage == "水壶可以在三十天内退货。"
    assert [supports(passage, "多久可以退货？", one) for one in ("三十天内", "请联系客服")] == [True, False]


@pytest.mark.parametrize(
    ("role", "question", "passage", "new"),
    [
        ("", "how long is THE warranty on kettles", "b", False),
        ("", "How long is the warranty on a new kettle?", "b", False),
        ("", "How long does a kettle's warranty last?", "a", False),
        ("", "How long is the warranty on a teapot?", "b", True),
        ("staff", "How long is the warranty on a kettle?", "a", True),
    ],
)
def test_near_duplicates(role, question, passage, new):
    seen = DuplicateIndex()
    seen.add("", "How long is the warranty on a kettle?", "2 years", "a")
    assert seen.add(role, question, "It is 2 years.", passage) == new


def test_a_question_must_not_point_at_its_section():
    asked = ("What is this section about?", "According to the text, why?", "…", "Where is the text editor?")
    assert [*map(stands_alone, asked)] == [False, False, False, True]


def test_placeholders_stay_and_a_generators_markup_goes():
    text = 'Send Bearer <token> as List<String>.<br>\n\n{% include a.html %}\n\n=== "Linux"\n\n    Run [it](https://a.invalid).'
    assert [part.blocks for part in split_at_headings(text)] == [
        ["Send Bearer <token> as List<String>.", "Run it."]
    ]
