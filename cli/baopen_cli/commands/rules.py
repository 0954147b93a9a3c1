"""`baopen rules`: the rules in force, and the options."""

from baopen.messages import load_area
from baopen.quoting import printable
from baopen.rules import OPTIONS, Rules, house_rules
from baopen.rules_file import default_rules_file, rules_as_toml, rules_file_in_force
from baopen_cli.language import say
from baopen_cli.options import Options, command
from baopen_cli.output import print_csv, print_json, without_run
from baopen_cli.screen import out

TOPICS = ("cards", "auction", "kitty", "leading", "following", "points", "score")


@command("rules", "rule", "format")
def rules(options: Options) -> None:
    in_force, source = options.load_rules(), rules_file_in_force(options.rules)
    file = None if source is None else str(source)
    rows = [
        {"option": key, "value": getattr(in_force, key), "default": OPTIONS[key][0], "other": other}
        for key, other in house_rules()
    ]
    if options.format == "json":
        print_json({"options": rows, "file": file, **without_run(in_force)})
    elif options.format == "csv":
        print_csv(rows)
    else:
        _show(in_force, file)


def _show(in_force: Rules, file: str | None) -> None:
    screen = out()
    changes = in_force.changes()
    screen.paragraph(say("rulebook.changed" if changes else "rulebook.usual"), bold=True)
    screen.line()
    screen.fields((say(f"rulebook.{topic}_title"), say(f"rulebook.{topic}")) for topic in TOPICS)
    screen.heading(say("rulebook.words"))
    terms = (key.removeprefix("term_") for key in load_area("rulebook") if key.startswith("term_"))
    screen.fields(((say(f"rulebook.term_{term}"), say(f"rulebook.means_{term}")) for term in terms), indent=2)
    screen.heading(say("rulebook.options"))
    for key, values in OPTIONS.items():
        for value in values:
            chosen, word = value == getattr(in_force, key), str(value).lower()
            screen.line(f"{'>' if chosen else ' '} {key}={word}", bold=chosen, dim=not chosen)
            screen.paragraph(say(f"rulebook.{key}_{word}"), indent=6, dim=not chosen)
    screen.line()
    screen.paragraph(say("rulebook.not_modelled"))
    if file:
        screen.paragraph(say("rulebook.from_file", file=printable(file)))
    else:
        screen.paragraph(say("rulebook.to_keep", file=printable(str(default_rules_file()))))
        screen.paragraph(rules_as_toml(in_force).rstrip(), indent=2)
