#!/usr/bin/env python3
"""Written by `perfectplay package`: a problem's rules, and the module that runs them.

It needs only Python 3.9 or later. To change it, change the rules file and run the command again.
"""

import importlib.util
import sys

ROLE = RULES_NAME = RULES = MODULES = None


class Importer:
    """Imports the package `perfectplay` from MODULES, even where another version is installed."""

    def find_spec(self, name, path, target=None):
        if name not in MODULES:
            return None
        return importlib.util.spec_from_loader(name, self, is_package=name == "perfectplay")

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        exec(compile(MODULES[module.__name__], module.__name__, "exec"), module.__dict__)


sys.meta_path.insert(0, Importer())
validators = importlib.import_module("perfectplay._validators")
sys.exit(validators.main(ROLE, RULES, RULES_NAME, sys.argv[1:]))
