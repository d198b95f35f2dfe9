"""The group of shell commands."""

import click

from pasch_rules.language import _
from pasch_tui.shell import dice, options, records, screens, scripts


@click.group(
    invoke_without_command=True,
    help=_("A terminal table for a role-playing game master. On its own: the start screen.")
    + "\n\n"
    + _("SESSION is a name in the data folder, or a path that ends in .json."),
    epilog=options.epilog(
        ("pasch demo", "pasch play Turm", "pasch export Turm --format html -o turm.html")
    ),
    params=[*options.everywhere()],
    context_settings={"help_option_names": ["-h", "--help"]},
    commands=[
        *(screens.play, screens.demo, screens.replay, screens.watch, scripts.run),
        *(records.show, records.export, records.list_, records.stats, records.repair),
        *(dice.roll, dice.odds),
    ],
)
@click.version_option(package_name="pasch", message="pasch %(version)s")
@click.pass_context
def pasch(context: click.Context) -> None:
    if context.invoked_subcommand is None:
        screens.start()
    elif context.invoked_subcommand not in {"play", "demo", "replay", "watch"}:
        for mistake in options.settings().mistakes():
            click.echo(f"pasch: {mistake}", err=True)
