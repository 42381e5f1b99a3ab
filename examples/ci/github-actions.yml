# Save as .github/workflows/extraction.yml, with this folder at ci/ and arie in requirements.txt.
name: extraction
on: [push, pull_request]
permissions:
  contents: read
jobs:
  score:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip
      - run: pip install -r requirements.txt
      - run: ci/gate
      - if: always() && hashFiles('build/scores/summary.md') != ''
        run: cat build/scores/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: scores
          path: build/scores
