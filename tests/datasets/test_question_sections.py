"""Reading Markdown as the sections that `questions` asks about."""

from textwrap import dedent

import pytest

from evaluator.datasets.questions.sections import MAX_SECTION_CHARS, read_sections, split_at_headings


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


def test_placeholders_stay_and_a_generators_markup_goes():
    text = 'Send Bearer <token> as List<String>.<br>\n\n{% include a.html %}\n\n=== "Linux"\n\n    Run [it](https://a.invalid).'
    assert [part.blocks for part in split_at_headings(text)] == [
        ["Send Bearer <token> as List<String>.", "Run it."]
    ]
