"""The commands that keep a template honest: explain, check, repair and export."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from unrender.cli.options import FILE, encoding_option, pages_argument, template_argument
from unrender.cli.reading import ReadablePages
from unrender.cli.screen import counted, printable, say, shortened
from unrender.errors import UnrenderError

if TYPE_CHECKING:
    from unrender.trust.check import FieldReport
    from unrender.trust.explain import Finding

_LONGEST_SHOWN = 80
_PLACES_SHOWN = 2

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")


def _print(*lines: str) -> None:
    click.echo(printable("\n".join(lines)))


def _json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False)


@click.command()
@template_argument
@click.argument("pages", nargs=-1)
@encoding_option
@json_option
def explain(template: Path, pages: tuple[str, ...], encoding: str | None, as_json: bool) -> None:
    """Say where each value comes from, and why a blank is blank.

    Without PAGES, say what the template does.
    """
    from dataclasses import asdict

    from unrender.api import load
    from unrender.batch.sources import Sources

    loaded = load(template)
    if not pages:
        rules = {name: finding.rule for name, finding in loaded.explain().fields.items()}
        _print(*([_json(rules)] if as_json else (f"{name}: {rule}" for name, rule in rules.items())))
    has_read = has_trouble = False
    for source in Sources(pages, encoding):
        try:
            explanation = loaded.explain(source.read())
        except UnrenderError as error:
            say(str(error))
            has_trouble = True
            continue
        has_read = True
        has_trouble |= not explanation.fits
        if as_json:
            fields = {name: asdict(finding) for name, finding in explanation.fields.items()}
            _print(
                _json({"_page": source.name, "fits": explanation.fits, "reason": explanation.reason, "fields": fields})
            )
        else:
            _print(f"{source.name} fits" if explanation.fits else f"{source.name} does not fit: {explanation.reason}")
            _print(*(line for item in explanation.fields.items() for line in _finding_lines(*item)))
    if has_trouble:
        click.get_current_context().exit(1 if has_read else 2)


def _finding_lines(name: str, finding: "Finding") -> list[str]:
    is_records = isinstance(finding.value, list) and finding.value and isinstance(finding.value[0], dict)
    value = f"{len(finding.value)} records" if is_records else _json(finding.value)
    details = {
        "where": ", ".join([*finding.where[:_PLACES_SHOWN], "…"] if finding.where[_PLACES_SHOWN:] else finding.where),
        "rule": finding.rule,
        "confidence": "" if finding.confidence is None else f"{finding.confidence:.2f}",
        "why": finding.why,
    }
    return [f"  {name}: {value}", *(f"    {label:<10} {text}" for label, text in details.items() if text)]


@click.command()
@template_argument
@pages_argument
@click.option("--truth", type=FILE, metavar="RECORDS", help="A corrected output (JSON, XML or CSV) to score against.")
@encoding_option
@json_option
def check(template: Path, pages: tuple[str, ...], truth: Path | None, encoding: str | None, as_json: bool) -> None:
    """Compare fill rates and value shapes with those at learning.

    Exits with 1 if the site has drifted or a page is unreadable, for cron and CI.
    """
    from unrender.api import load

    reading = ReadablePages(pages, encoding)
    report = load(template).check(reading, truth=truth)
    if as_json:
        kept = ("fill", "learned_fill", "unusual", "drift", "precision", "recall")
        fields = {name: {key: getattr(field, key) for key in kept} for name, field in report.fields.items()}
        summary = {
            key: getattr(report, key) for key in ("pages", "misfits", "drifted", "scored", "unmatched", "accuracy")
        }
        differences = [difference._asdict() for difference in report.differences]
        _print(_json({**summary, "unreadable": reading.failed, "fields": fields, "differences": differences}))
    else:
        heading = f"{counted(report.pages, 'page')}, {report.misfits} not fitting"
        if reading.failed:
            heading += f", {reading.failed} more unreadable"
        _print(heading, *(f"  {name}" for name in report.misfit_names))
        _print(*map(_field_line, report.fields.values()))
        if report.accuracy is not None:
            _print(f"conversion accuracy {report.accuracy:.1%}, on {counted(report.scored, 'page')}")
            for page, name, given, wanted in report.differences:
                _print(f"  {page}: {name} is {_shown(given)}, but should be {_shown(wanted)}")
        _print("The pages have drifted: try `unrender repair`." if report.drifted else "No drift.")
    click.get_current_context().exit(int(report.drifted or bool(reading.failed)))


def _shown(texts: list[str]) -> str:
    text = "; ".join(texts)
    return _json(shortened(text, _LONGEST_SHOWN)) if text else "blank"


def _field_line(field: "FieldReport") -> str:
    shares = {
        "filled": field.fill,
        "at learning": field.learned_fill,
        "precision": field.precision,
        "recall": field.recall,
    }
    figures = ", ".join(f"{label} {share:.0%}" for label, share in shares.items() if share is not None)
    return f"{field.name}: {figures}" + (f"; DRIFT: {field.drift}" if field.drift else "")


@click.command()
@template_argument
@pages_argument
@click.option("-o", "--output", type=FILE, metavar="NEW.json", help="The new template.  [default: T.repaired.json]")
@encoding_option
def repair(template: Path, pages: tuple[str, ...], output: Path | None, encoding: str | None) -> None:
    """Find the fields again on changed pages, and save a new template.

    The old file is kept. Exits with 1 if a field could not be found.
    """
    from unrender.api import load
    from unrender.batch.sources import Sources, refuse_to_overwrite
    from unrender.trust.changes import changes

    output = output or template.with_suffix(".repaired.json")
    refuse_to_overwrite([output], [template, *pages])
    old = load(template)
    new = old.repair(Sources(pages, encoding))
    new.save(output)
    found = changes(old.model, new.model)
    for change in found:
        say(f"{change.field}: {'not found; it stays blank' if change.state == 'lost' else change.state}")
        if change.state == "relearned":
            say(f"    was {change.old}", f"    now {change.new}")
    say(f"Saved {output}")
    click.get_current_context().exit(int(any(change.state == "lost" for change in found)))


@click.command()
@template_argument
@click.option(
    "--format",
    type=click.Choice(["selectors", "json-schema", "xsd"], case_sensitive=False),
    default="selectors",
    help="selectors: each rule's XPath and CSS, as JSON Lines.",
)
@click.option("-o", "--output", type=FILE, metavar="OUT", help="The file to write.  [default: stdout]")
def export(template: Path, format: Literal["selectors", "json-schema", "xsd"], output: Path | None) -> None:
    """Print the rules as XPath and CSS, or the records' schema."""
    from unrender.api import load
    from unrender.batch.sources import refuse_to_overwrite
    from unrender.files import write_whole

    text = load(template).export(format)
    if output is None or str(output) in ("-", "/dev/stdout"):
        click.echo(text, nl=False)
    else:
        refuse_to_overwrite([output], [template])
        write_whole(output, text.encode())
