#!/usr/bin/env python3
"""Write a BenchExec task definition for each variant of each benchmark.yml under a folder."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def definition(task: dict[str, str], folder: Path) -> str:
    def relative(path: str | Path) -> str:
        return json.dumps(Path(os.path.relpath(path, folder)).as_posix())

    return (
        'format_version: "2.0"\n'
        "input_files:\n"
        f"  - {relative(task['program'])}\n"
        f"  - {relative(task['properties_file'])}\n"
        "properties:\n"
        f"  - property_file: {relative(HERE / 'all-hold.prp')}\n"
        f"    expected_verdict: {json.dumps(task['expected'] == 'SAFE')}\n"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--out", type=Path, default=HERE / "tasks")
    parser.add_argument("--stc", default="stc")
    args = parser.parse_args()

    command = [args.stc, "suite", "--list", "--json", "--", args.suite]
    listing = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if not listing.stdout:
        return listing.returncode
    args.out.mkdir(parents=True, exist_ok=True)
    for task in json.loads(listing.stdout)["tasks"]:
        if task["error"]:
            print(f"left out: {task['error']}", file=sys.stderr)
        else:
            (args.out / f"{task['name']}.yml").write_text(
                definition(task, args.out), encoding="utf-8"
            )
    return listing.returncode


if __name__ == "__main__":
    sys.exit(main())
