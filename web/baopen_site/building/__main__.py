"""`python -m baopen_site.building` writes the site. `make site` runs it."""

import shutil
from pathlib import Path

import click

from baopen_site.building.folder import SERVICE_WORKER, site_files
from baopen_web.replies import MAX_BUDGET

FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.option("--out", type=FOLDER, default="dist/site", show_default=True, help="It replaces an older site.")
@click.option(
    "--work", type=FOLDER, default="dist/work", show_default=True, help="For what a rebuild can reuse."
)
@click.option(
    "--deals", type=click.IntRange(1, MAX_BUDGET), help="The deals for each question, as for serve."
)
def main(out: Path, work: Path, deals: int | None) -> None:
    if out.exists() and any(out.iterdir()) and not (out / SERVICE_WORKER).exists():
        raise click.BadParameter(f"{out} holds something other than a site.", param_hint="--out")
    files = site_files(work, deals)
    shutil.rmtree(out, ignore_errors=True)
    for name, content in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)
    click.echo(f"Wrote {out}: {len(files)} files, {sum(map(len, files.values())) / 1e6:.1f} MB.")


if __name__ == "__main__":
    main()
