import asyncio

import jinja2
import jinja2.sandbox
import markupsafe
import md_gate
import md_safe.jinja
import pytest

md = md_safe.Escaper("github")
FILES = {
    "base": "## Run {% block title %}`{{ v }}`{% endblock %}\n\n{% block body %}{% endblock %}",
    "macros": "{% macro code(x) %}`{{ x }}`{% endmacro %}{% set star = '*' %}",
    "item": "- an item {{ v }}",
}
CODE = "{% macro code(x) %}`{{ x }}`{% endmacro %}"
CELL = "| A |\n|---|\n| x %s y |"
AWKWARD = [
    *(
        CODE + CELL % f"{{{{ {it} }}}}"
        for it in [
            "v",
            "v | e",
            "v | forceescape",
            "v | safe",
            "v | string | trim",
            "v | tojson",
            "v | upper",
            "v | shout",
            "v | default('*none*', true)",
            "v | replace('\\n', '<br>')",
            "v | replace('|', '\\\\|') | replace('<', '&lt;')",
            "v | replace(' ', '_')",
            "v | indent(2)",
            "[v, v] | join('<br>')",
            "[v, v] | map('e') | join(', ')",
            "['a', 'b'] | join(v)",
            "[code(v), v] | join(' ')",
            "' / '.join([code(v), v])",
            "code(v) ~ ' ' ~ v",
            "code(v) + ' ' + v",
            "v + ' ' + code(v)",
            "code(v) | e",
            "code(v) | trim | lower",
            "code(v).strip()",
            "code('a ' ~ v)",
            "(code(v) ~ ' ') * 2",
            "'`' ~ v ~ '`'",
            "'`%s` %d%%' % (v, 1)",
            "'`%(a)s`' | format(a=v)",
            "'`{}` {b:>3}'.format(v, b=code(v) | length > 0)",
            "('**yes**' if v else '_no_') ~ ' ' ~ v",
            "{'k': code(v)}['k']",
            "[v]",
        ]
    ),
    CELL % "{% set a %}`{{ v }}`{% endset %}{{ a }}",
    CELL % "{% set a | trim %} `{{ v }}` {% endset %}{{ a }}",
    CELL % "{% filter upper %}`a {{ v }}`{% endfilter %}",
    CELL % "{% filter replace('x', v) %}`x`{% endfilter %}",
    CELL % "{% filter default(v, true) %}{% endfilter %}",
    CELL % "{% autoescape true %}{{ v }}{% endautoescape %}",
    CELL % "{% autoescape false %}{{ v }}{% endautoescape %}",
    CELL % "{% call raw(v) %}{% endcall %}",
    CELL % "{% macro m() %}{{ caller(v) }}{% endmacro %}{% call(a) m() %}`{{ a }}`{% endcall %}",
    CELL % "{% trans %}for `{{ v }}`{% endtrans %}",
    CELL % "{% import 'macros' as m %}{{ m.star }}a{{ m.star }} {{ m.code(v) }}",
    CELL % "{% from 'macros' import code with context %}{{ code(v) }}",
    (
        "{% macro q() %}> a {{ caller() | replace('\\n', '\\n> ') }}{% endmacro %}"
        "{% call q() %}`{{ v }}`\nb {{ v }}{% endcall %}"
    ),
    "- a\n{% filter indent(2, true) %}\n```\n{{ v }}\n```{% endfilter %}",
    "{% for it in [[v]] recursive %}{{ '`' ~ it ~ '`' if it is string else loop(it) }}{% endfor %} z",
    (
        "{% extends 'base' %}{% block title %}{{ super() }} {{ v }}{% endblock %}"
        "{% block body %}a {{ self.title() }}{% endblock %}"
    ),
    "{% include 'item' %}",
    "{% set a %}{% include 'item' %} {% block b %}`{{ v }}`{% endblock %}{% endset %}{{ a }}",
    "{{ '#' * 2 }} a {{ v }}",
    "{% for it in [v] %}{{ loop.index }}. a {{ it }}{% endfor %}",
]


def environment(kind=md_safe.jinja.Environment, *args, **options):
    made = kind(*args, loader=jinja2.DictLoader(FILES), extensions=["jinja2.ext.i18n"], **options)
    made.install_null_translations()
    made.filters["shout"] = lambda text: f"{text} loud"
    made.filters["bold"] = lambda text: markupsafe.Markup(f"<b>{text}</b>")
    made.globals["raw"] = lambda text, caller: text
    return made


KINDS = [md_safe.jinja.Environment, md_safe.jinja.SandboxedEnvironment]
OPTIONS = [{}, {"enable_async": True}, {"autoescape": True}, {"finalize": lambda it: it}]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("options", OPTIONS)
def test_a_harmless_value_gives_jinja_s_page_and_no_option_changes_a_hostile_one(kind, options):
    plain, usual = environment(jinja2.Environment), environment(KINDS[0], md)
    ours = environment(kind, md, **options)
    for source in AWKWARD:
        page = ours.from_string(source).render
        if "[v] }}" not in source:
            assert page(v="word") == plain.from_string(source).render(v="word"), source
        assert page(v="`|<b>\n*") == usual.from_string(source).render(v="`|<b>\n*"), source


def test_no_awkward_template_lets_a_value_act():
    pages = {
        f"case{at}": environment(KINDS[0], md).from_string(it) for at, it in enumerate(AWKWARD)
    }

    def page(values):
        return "\n\n---\n\n".join(pages[name].render(v=it) for name, it in values.items())

    md_gate.check(page, samples=[dict.fromkeys(pages, "word")])


@pytest.mark.parametrize(
    ("expression", "name"),
    [
        ("v | urlize", "filter `urlize`"),
        ("{'a': v} | xmlattr", "filter `xmlattr`"),
        ("v | bold", "filter `bold`"),
        ("[v] | map('bold') | join", "filter `bold`"),
        ("code(v) | shout", "filter `shout`"),
        ("code(v) | truncate(3, leeway=0)", "filter `truncate`"),
        ("code(v) | tojson", "filter `tojson`"),
        ("code(v) | urlencode", "filter `urlencode`"),
        ("('**' ~ v ~ '**') | title", "filter `title`"),
        ("code(v).title()", "method `title`"),
        ("v | markdown | shout", "filter `shout`"),
    ],
)
def test_what_cannot_be_made_safe_is_refused_by_name(expression, name):
    template = environment(KINDS[0], md).from_string(f"{CODE}{{{{ {expression} }}}}")
    with pytest.raises(jinja2.TemplateRuntimeError, match=name):
        template.render(v="word")


def test_tests_and_filters_see_the_plain_text():
    source = "{% set a = 'x' ~ v %}{{ a == 'x*' }} {{ a | length }} {{ a | urlencode }} {{ a.isalpha() }}"
    assert environment(KINDS[0], md).from_string(source).render(v="*") == "True 2 x%2A False"


def test_every_way_out_of_a_template_is_escaped():
    source = (
        "{% macro m(x) %}| {{ x | e }} |{% endmacro %}{% block b %}{{ m(v) | trim }}{% endblock %}"
    )
    values, made = {"v": "a|b"}, environment(KINDS[0], md)
    template = made.from_string(source)
    later = environment(KINDS[0], md, enable_async=True).from_string(source)
    context = template.new_context(values)
    list(template.root_render_func(context))
    assert {
        "".join(template.stream(values)),
        str(template.make_module(values)),
        template.make_module(values).m("a|b"),
        made.concat(template.blocks["b"](context)),
        made.overlay(autoescape=True).from_string(source).render(values),
        asyncio.run(later.render_async(values)),
    } == {r"| a\|b |"}
    assert "a|b" not in "".join(template.root_render_func(context))


def test_fragments_go_in_and_come_out():
    made = environment(KINDS[0], md)
    made.filters["code"] = lambda it: md.format("`{}`", it)
    inner = made.from_string("{{ v | code }} {{ t | md_title }} {{ own }}")
    page = inner.render(v="a|b", t="*c* <d>", own=md_safe.Markdown("<br>"))
    made.filters["strong"] = lambda it: md.format("**{}**", it)
    assert made.from_string(CODE + "{{ code(v) | strong }}").render(v="*") == "**`*`**"
    assert md.format("| {} |", page) == r"| `a\|b` *c* \<d> <br> |"


def test_a_template_that_another_environment_compiled_is_refused(tmp_path):
    cache = jinja2.FileSystemBytecodeCache(tmp_path)
    plain = environment(jinja2.Environment, bytecode_cache=cache).get_template("item")
    with pytest.raises(jinja2.TemplateRuntimeError, match="'item'.*bytecode cache"):
        environment(KINDS[0], md, bytecode_cache=cache).get_template("item")
    with pytest.raises(jinja2.TemplateRuntimeError, match="'item'"):
        environment(KINDS[0], md).from_string("{% include other %}").render(other=plain)


def test_the_sandbox_still_guards_format():
    template = environment(KINDS[1], md).from_string("{{ '{0.__class__.__name__}'.format(v) }}")
    with pytest.raises(jinja2.sandbox.SecurityError):
        template.render(v="a")
