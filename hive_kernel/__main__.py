from hive_kernel.cli import main

raise SystemExit(main())
