"""The entry point of a frozen build, whose executable also runs the workbook subprocess."""

import sys

from regviz.io.tables import workbook_process


def main() -> int:
    if sys.argv[1:2] == [workbook_process.FROZEN_ARGUMENT]:
        workbook_process.main()
        return 0
    from regviz.cli.main import main as run_command

    return run_command()


if __name__ == "__main__":
    sys.exit(main())
