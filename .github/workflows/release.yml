name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Hold the tag to the package's version
        run: |
          version="v$(jq -r .version package.json)"
          if [ "$GITHUB_REF_NAME" != "$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, and package.json says $version. Tag with npm version."
            exit 1
          fi
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
          init-shell: none
      - run: PATH="$PATH:$RUNNER_TEMP/bin" .ci/run
      - name: Pack
        run: |
          mkdir "$RUNNER_TEMP/release"
          npm pack --pack-destination "$RUNNER_TEMP/release"
          tar -czf "$RUNNER_TEMP/release/action.tar.gz" LICENSE -C action action.yml dist
      - uses: actions/upload-artifact@v5
        with:
          name: release
          path: ${{ runner.temp }}/release
          if-no-files-found: error

  # Apart from the build, so that no dependency's code runs beside a token that can write.
  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: release
          path: release
      # GitHub runs an Action from a commit, and main holds no built file. A tag that is there already stays as it is.
      - name: Publish the Action
        run: |
          gh auth setup-git
          home="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          tag="refs/tags/action-$GITHUB_REF_NAME"
          if git ls-remote --exit-code "$home" "$tag"; then exit 0; fi
          git init --quiet action
          tar -xzf release/action.tar.gz -C action
          cd action
          git add --all
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --quiet --message "Build the Action of $GITHUB_REF_NAME" --message "From $GITHUB_SHA."
          git push "$home" "HEAD:$tag"
      - name: Publish the release
        run: gh release create "$GITHUB_REF_NAME" release/* --verify-tag --generate-notes
