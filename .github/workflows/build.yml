name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-24.04, command: bash .ci/run }
          - { system: windows-2025, command: bash run test }
          - { system: macos-15, command: bash run test }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: ${{ matrix.command }}

  linux:
    runs-on: ubuntu-24.04
    # The package requires at least the build system's glibc, so build on the oldest supported one.
    container: python:3.14-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - run: ./run package deb
      - run: ./run package check deb-start
      - uses: actions/upload-artifact@v7
        with:
          name: linux-and-python
          path: dist/regviz*
          if-no-files-found: error

  windows:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - run: ./run package windows
      - uses: actions/upload-artifact@v7
        with:
          name: windows
          path: dist/*-windows-*
          if-no-files-found: error

  install-on-windows:
    needs: windows
    runs-on: windows-2025
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: windows
      - shell: pwsh
        run: |
          Start-Process -Wait (Get-Item *-setup.exe).FullName /S
          & "$env:LOCALAPPDATA\Programs\regviz\bin\regviz.exe" export --lesson --lang vi --out lesson.pdf

  macos:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: ./run package macos
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}
          path: dist/*.dmg
          if-no-files-found: error
