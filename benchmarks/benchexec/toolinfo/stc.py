"""BenchExec's tool-info module for stc. docs/suite.md shows how to use it."""

import json
from collections.abc import Iterable
from typing import Any

from benchexec import result  # type: ignore[import-untyped, import-not-found, unused-ignore]
from benchexec.tools import template  # type: ignore[import-untyped, import-not-found, unused-ignore]

# Each exit status with a verdict, the verdict that the report must then give, and BenchExec's name for it.
VERDICTS = {
    0: ("SAFE", result.RESULT_TRUE_PROP),
    1: ("VIOLATION", result.RESULT_FALSE_PROP),
    3: ("UNKNOWN", result.RESULT_UNKNOWN),
}
FAILURES = {2: "bad input", 4: "environment"}


class Tool(template.BaseTool2):  # type: ignore[misc]
    """stc, a verifier for PLC programs (IEC 61131-3).

    BenchExec wants one property file for a whole set of tasks, so each task's own props.yaml is one of
    its input files. The columns `method`, `scans`, `latent` and `target` can be asked for.
    """

    def name(self) -> str:
        return "stc"

    def executable(self, tool_locator: template.BaseTool2.ToolLocator) -> str:
        return str(tool_locator.find_executable("stc"))

    def version(self, executable: str) -> str:
        return str(self._version_from_tool(executable, line_prefix="stc"))

    def cmdline(
        self,
        executable: str,
        options: list[str],
        task: template.BaseTool2.Task,
        rlimits: template.BaseTool2.ResourceLimits,
    ) -> list[str]:
        command = [executable, "verify", "--json", *options]
        sources = []
        for name in task.input_files:
            if name.lower().endswith((".yaml", ".yml")):
                command += ["--props", name]
            else:
                sources.append(name)
        limit = rlimits.walltime or rlimits.cputime
        if limit and not any(option.startswith("--timeout") for option in options):
            command += ["--timeout", str(limit)]
        return [*command, "--", *sources]

    def determine_result(self, run: template.BaseTool2.Run) -> str:
        status = run.exit_code.value
        if status in FAILURES:
            return f"{result.RESULT_ERROR} ({FAILURES[status]})"
        verdict, name = VERDICTS.get(status, (None, result.RESULT_ERROR))
        return str(
            name
            if report_in(run.output).get("verdict") == verdict
            else result.RESULT_ERROR
        )

    def get_value_from_output(
        self, output: Iterable[str], identifier: str
    ) -> str | None:
        report = report_in(output)
        if not report:
            return None
        deciding = next(
            p for p in report["properties"] if p["verdict"] == report["verdict"]
        )
        value = {
            "method": deciding["method"],
            "scans": deciding["witness"]["scans"]
            if deciding["witness"]
            else deciding["checked_scans"],
            "latent": len(report["latent"]),
            "target": report["target"],
        }.get(identifier)
        return None if value is None else str(value)


def report_in(output: Iterable[str]) -> dict[str, Any]:
    """stc's JSON report, which follows the diagnostics in BenchExec's log; empty if there is none."""
    lines = list(output)
    try:
        report: dict[str, Any] = json.JSONDecoder().raw_decode(
            "\n".join(lines[lines.index("{") :])
        )[0]
    except ValueError:
        return {}
    return report
