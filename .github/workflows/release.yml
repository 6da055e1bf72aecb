name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  internal-track:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24, check-latest: true }
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: 21, cache: gradle }
      - name: Check that the tag is the version in package.json
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm run build
      - name: Build the bundle
        env:
          KEYSTORE_BASE64: ${{ secrets.KEYSTORE_BASE64 }}
          HOLDFAST_KEYSTORE: ${{ runner.temp }}/upload.jks
          HOLDFAST_KEYSTORE_PASSWORD: ${{ secrets.KEYSTORE_PASSWORD }}
          HOLDFAST_KEY_ALIAS: ${{ secrets.KEY_ALIAS }}
        run: |
          base64 --decode <<< "$KEYSTORE_BASE64" > "$HOLDFAST_KEYSTORE"
          npm run android:bundle
      - uses: r0adkll/upload-google-play@v1
        with:
          serviceAccountJsonPlainText: ${{ secrets.PLAY_SERVICE_ACCOUNT_JSON }}
          packageName: app.holdfast
          releaseFiles: android/app/build/outputs/bundle/release/app-release.aab
          track: internal
