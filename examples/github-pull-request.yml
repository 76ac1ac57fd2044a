# A gate for pull requests to a PostgreSQL tree: does the change make pgbench slower than the branch that it goes into?
# Copy it to .github/workflows/, and set the repository variable PGTREMOR_REPOSITORY to the OWNER/NAME of pgtremor's source.
# The two builds take short turns on one CPU, so a shared runner's noise falls on both. It needs no stack.
name: Performance

on: pull_request

permissions:
  contents: read

concurrency:
  group: performance-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  versus:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      # Without --fail-on inconclusive, a study that spends its budget without an answer passes.
      STUDY: --scale 10 --budget 15m --fail-on inconclusive
      BENCHMARK: pgbench -S -M prepared -c 4
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
          persist-credentials: false

      # By default, this is the pull request merged into its base.
      - uses: actions/checkout@v4
        with:
          path: head
          persist-credentials: false

      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.PGTREMOR_REPOSITORY }}
          path: pgtremor
          persist-credentials: false

      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
          cache-dependency-path: pgtremor/**/pom.xml

      - name: Install the build's tools
        id: tools
        run: |
          sudo apt-get -qq update
          sudo apt-get -qq install bison flex

      - name: Build both sides
        run: |
          for side in base head; do
            (
              cd "$side"
              ./configure --quiet --prefix="$RUNNER_TEMP/$side" --without-icu --without-readline --without-zlib
              make -s -j "$(nproc)" install
            )
          done

      # The exit status is 3 for a regression. The verdict goes to the job's summary either way.
      - name: Compare them
        run: |
          read -ra study <<<"$STUDY"
          read -ra benchmark <<<"$BENCHMARK"
          pgtremor/pgtremor versus --baseline "$RUNNER_TEMP/base" --candidate "$RUNNER_TEMP/head" \
            "${study[@]}" --format markdown -o report.html -- "${benchmark[@]}" | tee -a "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: pgtremor-report
          path: report.html
          if-no-files-found: ignore
