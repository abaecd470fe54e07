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
      rules: ${{ steps.rules.outputs.key }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # A cache cannot be changed, so one that was made under other rules or withdrawals is not used.
      - name: Name the cache
        id: rules
        env:
          RULES: ${{ hashFiles('stemma.config.json', 'stemma.salt', 'content/curation.yaml', 'content/transcripts/*/withdrawn.jsonl', 'vendor/stemma.tgz', 'package-lock.json') }}
        run: echo "key=stemma-$RULES-" >> "$GITHUB_OUTPUT"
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
      - uses: actions/cache/restore@v5
        with:
          path: |
            dist
            .stemma/cache.packed
          key: ${{ steps.rules.outputs.key }}${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ${{ steps.rules.outputs.key }}
      - name: Unpack the cache
        id: unpack
        env:
          STEMMA_PASSPHRASE: ${{ secrets.STEMMA_PASSPHRASE }}
        run: |
          open() {
            [ -n "$STEMMA_PASSPHRASE" ] || { cat; return; }
            gpg --batch --quiet --no-symkey-cache --passphrase-fd 3 --decrypt 3<<<"$STEMMA_PASSPHRASE"
          }
          if ! { open <.stemma/cache.packed >"$RUNNER_TEMP/cache.tar" && tar -xf "$RUNNER_TEMP/cache.tar"; }; then
            echo "There is no cache to use, so this build starts from nothing."
          fi
          rm -f "$RUNNER_TEMP/cache.tar"
      - name: Build
        env:
          SITE: ${{ steps.pages.outputs.site }}
          STEMMA_PASSPHRASE: ${{ secrets.STEMMA_PASSPHRASE }}
        run: node_modules/.bin/stemma build --no-ingest --out dist ${SITE:+--site "$SITE"}
      - name: Audit
        env:
          STEMMA_PASSPHRASE: ${{ secrets.STEMMA_PASSPHRASE }}
        run: node_modules/.bin/stemma audit --out dist
      # The workflows of pull requests can read a cache. A locked site is encrypted already, and
      # this encrypts what it was made from.
      - name: Pack the cache
        id: pack
        if: github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
        shell: bash
        env:
          STEMMA_PASSPHRASE: ${{ secrets.STEMMA_PASSPHRASE }}
        run: |
          seal() {
            [ -n "$STEMMA_PASSPHRASE" ] || { cat; return; }
            gpg --batch --quiet --no-symkey-cache --passphrase-fd 3 --symmetric --cipher-algo AES256 \
              --s2k-digest-algo SHA512 --s2k-count 65011712 -z 1 3<<<"$STEMMA_PASSPHRASE"
          }
          tar -c .stemma/cache content/sessions content/directories content/lineage | seal >.stemma/cache.packed
      - if: steps.pack.outcome == 'success'
        uses: actions/cache/save@v5
        with:
          path: |
            dist
            .stemma/cache.packed
          key: ${{ steps.rules.outputs.key }}${{ github.run_id }}-${{ github.run_attempt }}
      - if: steps.pages.outputs.site
        uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  # This runs after a failure too, since an older cache may hold what has just been withdrawn.
  tidy:
    needs: build
    if: always() && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    permissions:
      actions: write
    steps:
      - name: Delete every cache but the one that this run saved
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          KEPT: ${{ needs.build.result == 'success' && needs.build.outputs.rules || '' }}
        run: |
          keys=$(gh cache list --key stemma- --limit 1000 --sort created_at --order desc --json key --jq '.[].key')
          status=0
          for key in $keys; do
            if [ -n "$KEPT" ] && [[ "$key" == "$KEPT"* ]]; then KEPT=; else gh cache delete "$key" || status=1; fi
          done
          exit $status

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
