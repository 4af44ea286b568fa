"""PyInstaller's recipe for the app: one folder, with two programs that share one Python."""

import sys

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata

from glucoscope.version import __version__

OURS = ("glucoscope", "glucoscope.data", "dashboard", "dashboard.assets")
# Their modules are asked for by name, which PyInstaller cannot see.
WITH_ALL_MODULES = (*OURS, "ijson.backends", "loky", "tzdata")
WITH_DATA = (*OURS, "dash_ag_grid", "dash_mantine_components", "holidays", "plutoprint", "prophet", "tzdata", "xgboost")
# Prophet and statsmodels would bring these for plots and tests of their own.
UNUSED = ("matplotlib", "PIL", "tkinter", "IPython", "pytest")

command = Analysis(
    ["command.py"],
    datas=[
        *(file for package in WITH_DATA for file in collect_data_files(package, excludes=["**/*.map"])),
        *copy_metadata("glucoscope", recursive=True),  # cache keys and manifests hold the libraries' versions
    ],
    binaries=collect_dynamic_libs("xgboost"),
    hiddenimports=[module for package in WITH_ALL_MODULES for module in collect_submodules(package)] + ["xgboost"],
    excludes=UNUSED,
    module_collection_mode={"glucoscope": "pyz+py"},  # a cache key is made from the source
)
start = Analysis(["start.py"])

folder = COLLECT(
    EXE(PYZ(command.pure), command.scripts, exclude_binaries=True, name="glucoscope"),
    EXE(PYZ(start.pure), start.scripts, exclude_binaries=True, name="Start Glucoscope", console=False),
    command.binaries,
    command.datas,
    start.binaries,
    name="Glucoscope",
)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Glucoscope.app",
        version=__version__,
        info_plist={"CFBundleExecutable": "Start Glucoscope", "LSBackgroundOnly": False},
    )
