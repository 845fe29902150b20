"""`python -m litloop`."""

from litloop.cli.main import main

raise SystemExit(main())
