"""What the tests of `study` share."""

# It does no work, and prints a speed by Amdahl's law: a fifth of it does not scale.
AMDAHL = """#!/bin/bash
[[ -z $FAIL_AT || $1 != "$FAIL_AT" ]] || { echo "CUDA error: out of memory" >&2; exit 3; }
awk -v n="$1" -v base="${2:-100}" -v share="${SHARE:-1}" \\
    'BEGIN { printf "Performance:   %.6f  ns/day\\n", share * base / (0.2 + 0.8 / n) }'
"""
SPEED = ("--figure", "speed=Performance: {value} {unit}")


def write_program(test, name="amdahl.sh", text=AMDAHL):
    test.write(name, text).chmod(0o755)


def rows(report, *keys, figure="speed"):
    """These keys of each point. Numbers are rounded, and a param counts as a key."""
    def rounded(value):
        return round(value, 3) if isinstance(value, float) else value
    return [tuple(rounded((point | point["params"])[key]) for key in keys)
            for point in report["points"] if point["figure"] == figure]
