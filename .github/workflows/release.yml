name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  app:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux on offer, since the app needs at least the C library that it was built with.
        os: [windows-latest, macos-latest, ubuntu-22.04]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - if: runner.os == 'macOS'
        run: brew install libomp
      - run: make app app-test PYTHON=python
      # Each of these keeps what its system needs of links and permissions.
      - if: runner.os == 'Windows'
        run: 7z a Glucoscope-Windows.zip ./dist/Glucoscope
      - if: runner.os == 'macOS'
        run: ditto -c -k --keepParent dist/Glucoscope.app Glucoscope-macOS.zip
      - if: runner.os == 'Linux'
        run: tar -C dist -czf Glucoscope-Linux.tar.gz Glucoscope
      - uses: actions/upload-artifact@v4
        with:
          name: Glucoscope-${{ runner.os }}
          path: Glucoscope-${{ runner.os }}.*

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: app
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" Glucoscope-* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
