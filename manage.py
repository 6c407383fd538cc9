#!/usr/bin/env python
from smarthome.cli import main

if __name__ == "__main__":
    main()
