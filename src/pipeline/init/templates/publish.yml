# Builds and audits the archive, then publishes it if GitHub Pages is turned on.
# A locked site takes its passphrase from the secret STEMMA_PASSPHRASE, and may be public.
# A plain site that anyone could read is refused, unless the repository variable STEMMA_PUBLIC is "true".
name: Publish

on:
  push:
  workflow_dispatch:

permissions: {}

concurrency:
  group: publish-${{ github.ref }}

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    outputs:
      site: ${{ steps.pages.outputs.site }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check who could read the site
        id: pages
        if: github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
        env:
          GH_TOKEN: ${{ github.token }}
          STEMMA_PUBLIC: ${{ vars.STEMMA_PUBLIC }}
        run: |
          # With this setting, the build makes a locked site or fails.
          locked=$(node -p 'require("./stemma.config.json").lock === true' 2>/dev/null || true)
          if ! pages=$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq '"\(.public) \(.html_url)"'); then
            echo "::warning::GitHub Pages is off or did not answer, so nothing is published. To turn it on: Settings > Pages > Source > GitHub Actions."
          elif [ "${pages%% *}" = false ] || [ "$locked" = true ] || [ "$STEMMA_PUBLIC" = true ]; then
            echo "site=${pages#* }" >> "$GITHUB_OUTPUT"
          else
            echo "::error::Anyone on the internet could read this site, so it was not published. Lock it with 'stemma init --lock', make it private in Settings > Pages, or set the repository variable STEMMA_PUBLIC to true."
            exit 1
          fi
      # Always by its path: the package of this name on the npm registry is not Stemma.
      - name: Install Stemma
        run: npm install --no-audit --no-fund ./vendor/stemma.tgz
      - name: Build
        env:
          SITE: ${{ steps.pages.outputs.site }}
          STEMMA_PASSPHRASE: ${{ secrets.STEMMA_PASSPHRASE }}
        run: node_modules/.bin/stemma build --no-ingest --out dist ${SITE:+--site "$SITE"}
      - name: Audit
        env:
          STEMMA_PASSPHRASE: ${{ secrets.STEMMA_PASSPHRASE }}
        run: node_modules/.bin/stemma audit --out dist
      - if: steps.pages.outputs.site
        uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  deploy:
    needs: build
    if: needs.build.outputs.site
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
