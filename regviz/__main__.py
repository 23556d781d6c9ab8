from regviz.cli.main import main

raise SystemExit(main())
