# A tag such as v0.1.0 publishes archives, wheels and the image on GitHub. PyPI and the MCP Registry
# follow only if the repository's variables PUBLISH_PYPI and PUBLISH_MCP are "true".
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  names:
    runs-on: ubuntu-24.04
    outputs:
      version: ${{ steps.names.outputs.version }}
      image: ${{ steps.names.outputs.image }}
    steps:
      - uses: actions/checkout@v5
      - id: names
        run: |
          version="${GITHUB_REF_NAME#v}"
          if ! grep -qxF "version = \"$version\"" Cargo.toml; then
            echo "The tag $GITHUB_REF_NAME is not the version in Cargo.toml" >&2
            exit 1
          fi
          echo "version=$version" >> "$GITHUB_OUTPUT"
          echo "image=ghcr.io/${GITHUB_REPOSITORY,,}" >> "$GITHUB_OUTPUT"

  build:
    needs: names
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      NAME: unbrowser-${{ needs.names.outputs.version }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          rust-toolchain: "1.95.0"
          args: --profile dist --out wheels
        env:
          # aws-lc otherwise needs NASM on Windows.
          AWS_LC_SYS_PREBUILT_NASM: "1"
      - name: Test the installed wheel
        run: |
          python -m pip install wheels/*.whl
          python -m unittest discover --start-directory python/tests
      - name: Archive the wheel's executables
        run: |
          mkdir -p "$NAME/completions" archives
          python -m zipfile --extract wheels/*.whl unpacked
          install unpacked/*.data/scripts/* "$NAME"
          cp -R LICENSE README.md skills "$NAME"
          for shell in bash fish powershell zsh; do
            "$NAME/unbrowser" completions "$shell" > "$NAME/completions/unbrowser.$shell"
          done
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile --create "archives/$NAME.zip" "$NAME"
          else
            tar -czf "archives/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            archives
            wheels

  image:
    needs: names
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, arch: amd64 }
          - { os: ubuntu-24.04-arm, arch: arm64 }
    runs-on: ${{ matrix.os }}
    permissions:
      contents: read
      packages: write
    env:
      TAG: ${{ needs.names.outputs.image }}:${{ needs.names.outputs.version }}-${{ matrix.arch }}
    steps:
      - uses: actions/checkout@v5
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - run: |
          docker build --tag "$TAG" --build-arg "MCP_SERVER_NAME=io.github.$GITHUB_REPOSITORY_OWNER/unbrowser" .
          docker run --rm "$TAG" --version
          docker push "$TAG"

  publish:
    needs: [names, build, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
      id-token: write
    env:
      IMAGE: ${{ needs.names.outputs.image }}
      VERSION: ${{ needs.names.outputs.version }}
      OWNER: ${{ github.repository_owner }}
      REPOSITORY: ${{ github.repository }}
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Join the images
        run: |
          docker buildx imagetools create --tag "$IMAGE:$VERSION" --tag "$IMAGE:latest" \
            "$IMAGE:$VERSION-amd64" "$IMAGE:$VERSION-arm64"
      - name: Create the release
        run: |
          mkdir release
          cp archives/* wheels/* release
          envsubst "\$IMAGE \$OWNER \$REPOSITORY \$VERSION" < server.json > release/server.json
          (cd release && sha256sum -- * > "$RUNNER_TEMP/SHA256SUMS")
          gh release create "$GITHUB_REF_NAME" --generate-notes release/* "$RUNNER_TEMP/SHA256SUMS"
      - if: vars.PUBLISH_PYPI == 'true'
        uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
      - if: vars.PUBLISH_MCP == 'true'
        name: Publish to the MCP Registry
        working-directory: release
        run: |
          gh release download --repo modelcontextprotocol/registry \
            --pattern mcp-publisher_linux_amd64.tar.gz --output - | tar -xz mcp-publisher
          ./mcp-publisher login github-oidc
          ./mcp-publisher publish
